// What the three pages share: their state, and asking the server. No figure is worked out in any script.
"use strict";

const MILLISECONDS_BEFORE_PROGRESS = 300;
const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];

// All that the user has typed or chosen. It is kept for this tab only, so that a reload loses nothing.
const state = {
  page: "design",
  editor: "pays",
  detail: "tables",
  rounds: "1,000",
  draft: null, // the rules, as the server's drafts.py takes them
  wagers: [],
  paytables: [],
  wager: "",
  paytable: "",
  grid: [],
  sheet: {},
  hints: {}, // by the document that they are about
  submitted: "",
  hand: {},
  ...JSON.parse(sessionStorage.getItem("workbench") ?? "{}"),
};

function remember() {
  find("#changed").hidden = !isChanged();
  try {
    sessionStorage.setItem("workbench", JSON.stringify(state));
  } catch {
    notify("These files are too large to be kept over a reload. Download the rule file before you reload.");
  }
}

function isChanged() {
  return Boolean(state.draft) && (state.draft.text !== state.draft.first_text || state.draft.edits.length > 0);
}

// Children that are strings become text, so a user's words are never read as markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function notify(message) {
  find("#notice").textContent = message;
  find("#notice").hidden = !message;
}

// Marks the chosen one of some buttons, and gives each of them its action.
function choices(name, onChoice) {
  const buttons = findAll(`[data-${name}]`);
  const mark = () => buttons.forEach((each) => each.setAttribute("aria-pressed", each.dataset[name] === state[name]));
  for (const button of buttons) {
    button.onclick = () => {
      state[name] = button.dataset[name];
      mark();
      remember();
      onChoice();
    };
  }
  mark();
}

const running = new Map(); // by lane. A lane has one job at a time, and a new one takes the place of the last

function cancel(lane) {
  running.get(lane)?.abort("replaced");
}

// Gives the job's last line, which has an `answer` or an `error`. It gives null if a later job has replaced this one.
async function ask(lane, job, fields) {
  cancel(lane);
  const control = new AbortController();
  running.set(lane, control);
  const timer = setTimeout(showProgress, MILLISECONDS_BEFORE_PROGRESS, {doing: "working"});
  try {
    const response = await fetch(`/jobs/${job}${location.search}`, {
      method: "POST",
      headers: {"Content-Type": "application/json"},
      body: JSON.stringify(fields),
      signal: control.signal,
    });
    const line = response.ok ? await lastLineOf(response) : {error: await response.text()};
    control.signal.throwIfAborted();
    return line;
  } catch {
    if (control.signal.reason === "replaced") return null;
    if (control.signal.aborted) return {error: "You cancelled this count."};
    return {error: "The workbench is not answering. Is feltmath serve still running?"};
  } finally {
    clearTimeout(timer);
    if (running.get(lane) === control) running.delete(lane);
    if (!running.size) find("#busy").hidden = true;
  }
}

async function lastLineOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unread + part.value).split("\n");
    unread = lines.pop();
    for (const line of lines.map((each) => JSON.parse(each))) {
      if (!line.progress) return line;
      showProgress(line.progress);
    }
  }
  throw new Error("the answer was cut short");
}

function showProgress({doing, share}) {
  const words = capital(doing);
  if (find("#doing").textContent !== words) find("#doing").textContent = words;
  if (typeof share === "number") find("#progress").value = share;
  else find("#progress").removeAttribute("value");
  find("#busy").hidden = false;
}

function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

// Figures that no longer belong to the rules on the screen are labelled so until they are replaced.
function markAsOld(output) {
  output.setAttribute("aria-busy", output.hasChildNodes());
}

// The server's templates have escaped every text in `html`.
function show(output, line, again) {
  output.removeAttribute("aria-busy");
  if (line.answer) {
    output.innerHTML = line.answer.html;
    return;
  }
  output.replaceChildren(element("p", {className: "warning"}, line.error));
  if (again && !line.mistakes) output.append(element("button", {onclick: again}, "Try again"));
}

async function encoded(files) {
  const most = Number(document.body.dataset.maxBytes);
  const pairs = [];
  for (const file of files) {
    if (file.size > most) throw new Error(`${file.name}: larger than the limit of ${most / 1e6} MB`);
    const reader = new FileReader();
    await new Promise((resolve, reject) => {
      reader.onload = resolve;
      reader.onerror = () => reject(new Error(`${file.name}: cannot be read`));
      reader.readAsDataURL(file);
    });
    pairs.push([file.name, reader.result.split(";base64,")[1] ?? ""]);
  }
  return Object.fromEntries(pairs);
}

function save({name, data}) {
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const address = URL.createObjectURL(new Blob([bytes], {type: "application/octet-stream"}));
  element("a", {href: address, download: name}).click();
  setTimeout(URL.revokeObjectURL, 60_000, address);
}

// Ties some fields to an object, by the name in each field's data attribute.
function bind(name, values, onChange = () => {}) {
  for (const field of findAll(`[data-${name}]`)) {
    field.value = values[field.dataset[name]] ?? (field.options ? field.options[0].value : "");
    field.oninput = () => {
      values[field.dataset[name]] = field.value.trim();
      remember();
    };
    field.onchange = onChange;
  }
}
