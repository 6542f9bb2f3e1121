// The Verify page. The document is held only in memory, and the answers to its queries last over a reload.
"use strict";

const MAX_PLACES_LISTED = 12;
let submission = null;
let verdict = null;

function hints() {
  state.hints[state.submitted] ??= {labels: {}, columns: {}, ignore: []}; // `ignore` has a list for each answer
  return state.hints[state.submitted];
}

async function submit(file) {
  try {
    submission = await encoded([file]);
    // Answers name cells, so they are given back only to the very same document.
    const digest = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
    state.submitted = `${file.name} ${new Uint8Array(digest).join(".")}`;
  } catch (error) {
    submission = null;
    showVerdict({error: error.message});
    return;
  }
  find("#submitted").textContent = `${file.name}. Drop another document here, or choose one`;
  await openVerify();
}

async function openVerify() {
  if (!submission) {
    const name = state.submitted.replace(/ \S+$/, "");
    if (name) find("#submitted").textContent = `Drop ${name} here again. Documents are not kept, but your answers are`;
    return;
  }
  bind("hint", hints(), openVerify);
  remember();
  markAsOld(find("#verdict"));
  find("#review").inert = true;
  const ignore = [...new Set(hints().ignore.flat())];
  const line = await ask("verify", "verify", {...state.draft, submission, hints: {...hints(), ignore}});
  if (line) showVerdict(line);
}

function showVerdict(line) {
  const hadTheFocus = verdict && document.activeElement === document.body;
  verdict = line.answer ?? null;
  show(find("#verdict"), line, submission && openVerify);
  Object.assign(find("#review"), {inert: false, hidden: !submission});
  find("#results").hidden = find("#copy").hidden = !verdict;
  find("#queries").replaceChildren();
  if (submission) drawAnswers();
  if (!verdict) return;
  const sign = {"agrees": "✓", "differs": "✗", "not settled": "?"}[verdict.state];
  const headline = element("h2", {className: "unnumbered", id: "headline"}, `${sign} ${verdict.headline}`);
  headline.dataset.state = verdict.state;
  find("#verdict").prepend(headline);
  find("#marked").innerHTML = verdict.marked;
  find("#command").textContent = verdict.command;
  find("#rules-verified").hidden = Boolean(state.draft.built_in) && !isChanged();
  drawQueries();
  if (hadTheFocus) find("#review").querySelector("button")?.focus({preventScroll: true});
}

function passOver(places) {
  hints().ignore.push(places);
  openVerify();
}

function drawQueries() {
  const {queries, queries_not_shown: more, places_in_the_text: inTheText} = verdict;
  if (!queries.length) return;
  const list = find("#queries");
  list.append(element("h3", {}, "Queries"), ...queries.map(queryCard));
  if (more) list.append(element("p", {className: "note"}, `${more} more will be shown as these are settled.`));
  if (queries.filter((query) => query.is_in_the_text).length > 1) {
    const words = "I have read the text, and none of its figures matters";
    list.append(element("p", {}, element("button", {id: "pass-the-text", onclick: () => passOver(inTheText)}, words)));
  }
}

function queryCard(query) {
  const showIt = () => {
    findAll("#marked .shown").forEach((each) => each.classList.remove("shown"));
    find(`#line-${query.line}`).classList.add("shown");
    find(`#line-${query.line}`).scrollIntoView({block: "center"});
  };
  const isOneThing = query.labels.length + query.titles.length === 1;
  const explanations = [
    ...query.titles.map((title) => ["columns", title, {Columns: verdict.roles}]),
    ...query.labels.map((label) => ["labels", label, verdict.meanings]),
  ].map(([kind, words, groups]) => explanation(kind, words, groups, isOneThing ? query.suggestion : ""));
  const say = () => {
    explanations.forEach(({keep}) => keep());
    openVerify();
  };
  const buttons = element("p", {className: "bar"});
  if (explanations.length) buttons.append(element("button", {className: "say", onclick: say}, "That is what it is"));
  if (query.places.length) {
    const words = query.is_about_the_table ? "Pass over the whole table" : "It does not matter";
    buttons.append(element("button", {className: "pass", onclick: () => passOver(query.places)}, words));
  }
  buttons.append(element("button", {className: "link", onclick: showIt}, "Show it"));
  return element(
    "div",
    {className: "query"},
    element("p", {}, element("strong", {}, `${capital(query.place)}: `), element("q", {}, query.quote)),
    element("p", {className: "note"}, query.note),
    ...explanations.map(({field}) => field),
    buttons,
  );
}

function explanation(kind, words, groups, suggestion) {
  const select = element("select", {}, new Option("choose", ""));
  if (suggestion) select.append(new Option(`${suggestion} (suggested)`, suggestion, true, true));
  for (const [label, names] of Object.entries(groups)) {
    select.append(element("optgroup", {label}, ...names.map((name) => new Option(name, name))));
  }
  const keep = () => {
    if (select.value) hints()[kind] = {...hints()[kind], [words]: select.value};
  };
  const noun = kind === "columns" ? "The column " : "";
  return {keep, field: element("label", {}, element("span", {}, noun, element("q", {}, words), " is"), select)};
}

function drawAnswers() {
  const item = (words, forget) => {
    const undo = () => {
      forget();
      openVerify();
    };
    return element("li", {}, words, " ", element("button", {className: "link", onclick: undo}, "Undo"));
  };
  const items = ["columns", "labels"].flatMap((kind) =>
    Object.entries(hints()[kind]).map(([words, meaning]) =>
      item(`“${words}” is ${meaning}.`, () => delete hints()[kind][words]),
    ),
  );
  hints().ignore.forEach((places, index) => {
    const some = places.slice(0, MAX_PLACES_LISTED).join(", ") + (places.length > MAX_PLACES_LISTED ? " and others" : "");
    items.push(item(`Passed over: ${some}.`, () => hints().ignore.splice(index, 1)));
  });
  find("#answers").replaceChildren(...(items.length ? [element("h3", {}, "Your answers"), element("ul", {}, ...items)] : []));
}

function setUpVerify() {
  find("#submission").onchange = async (event) => {
    if (event.target.files.length) await submit(event.target.files[0]);
    event.target.value = ""; // so that the same file can be chosen again
  };
  for (const button of findAll("[data-file]")) button.onclick = () => save(verdict.files[button.dataset.file]);
  find("#rules-verified").onclick = () => download("rule-file", {});
}
