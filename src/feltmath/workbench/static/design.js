// The Design page.
"use strict";

const MILLISECONDS_AFTER_A_KEY = 40;
const MILLISECONDS_BEFORE_DETAILS = 250; // so that a slow detail does not hold up the next change
let designTimer;
let mistakes = [];

function aboutTheTable() {
  return {...state.draft, wager: state.wager, paytable: state.paytable};
}

function openDesign() {
  find("#text").value = state.draft.text;
  showTheEditor();
  showThePanel();
  listTheTables();
  drawGrid();
  return refigure(true);
}

function showTheEditor() {
  find("#pays").hidden = state.editor !== "pays";
  find("#rules").hidden = state.editor !== "rules";
  drawGutter();
}

function forgetTheFigures() {
  clearTimeout(designTimer);
  ["figures", "detail"].forEach(cancel);
  [find("#figures"), find("#detail")].forEach(markAsOld);
}

function afterAKey(redrawsTheGrid) {
  remember();
  forgetTheFigures();
  designTimer = setTimeout(refigure, MILLISECONDS_AFTER_A_KEY, redrawsTheGrid);
}

async function refigure(redrawsTheGrid, chosen = {}) {
  forgetTheFigures();
  find("#grid").inert = redrawsTheGrid; // so that nothing is typed into cells that are about to go
  find("#text").readOnly = state.draft.edits.length > 0; // until the pays from the grid are in it
  const line = await ask("figures", "edit", {...aboutTheTable(), ...chosen});
  if (!line) return;
  find("#grid").inert = find("#text").readOnly = false;
  if (line.mistakes && state.editor === "rules") takeTheText(line.text);
  showMistakes(line.mistakes ?? []);
  if (!line.answer) {
    remember();
    const error = line.mistakes ? "There are no figures while the rules have a mistake." : line.error;
    listTheTables();
    show(find("#figures"), {...line, error}, () => refigure(true));
    show(find("#detail"), {answer: {html: ""}});
    return;
  }
  const {text, wagers, paytables, wager, paytable, grid} = line.answer;
  // An empty cell is most often on its way to a new pay. To remove its row now would lose the row's place and comment.
  if (redrawsTheGrid || state.draft.edits.every(({value}) => value.trim())) takeTheText(text);
  Object.assign(state, {wagers, paytables, wager, paytable, grid});
  remember();
  listTheTables();
  if (redrawsTheGrid) drawGrid();
  drawGutter();
  const figures = await ask("figures", "figures", aboutTheTable());
  if (!figures) return;
  show(find("#figures"), figures, () => refigure(false));
  if (figures.answer) designTimer = setTimeout(showDetail, MILLISECONDS_BEFORE_DETAILS);
  else show(find("#detail"), {answer: {html: ""}});
}

// The server has written the pays from the grid into this text.
function takeTheText(text) {
  if (find("#text").value !== text) find("#text").value = text;
  Object.assign(state.draft, {text, edits: []});
}

function listTheTables() {
  fill(find("#wager"), state.wagers, state.wager);
  fill(find("#paytable"), state.paytables.map((name) => [name, name]), state.paytable);
}

function fill(select, options, chosen) {
  select.replaceChildren(...options.map(([value, words]) => new Option(words, value, false, value === chosen)));
}

function showThePanel() {
  find("#download").hidden = state.detail !== "download";
  find("#detail").hidden = state.detail === "download";
  find("#rounds-label").hidden = state.detail !== "spread";
}

async function showDetail() {
  showThePanel();
  if (state.detail === "download") return cancel("detail");
  markAsOld(find("#detail"));
  const line = await ask("detail", state.detail, {...aboutTheTable(), rounds: state.rounds});
  if (line) show(find("#detail"), line, showDetail);
}

function drawGrid() {
  find("#grid").replaceChildren(
    ...state.grid.map(({title, cells, folded}) =>
      folded
        ? element("details", {}, element("summary", {}, title), ...cells.map(gridCell))
        : element("fieldset", {}, element("legend", {}, title), ...cells.map(gridCell)),
    ),
  );
  markTheCells();
}

function gridCell({label, row, part, value}) {
  const isThisCell = (edit) => JSON.stringify([edit.row, edit.part]) === JSON.stringify([row, part]);
  const input = element("input", {value: state.draft.edits.find(isThisCell)?.value ?? value, autocomplete: "off"});
  input.dataset.row = JSON.stringify(row);
  input.oninput = () => {
    state.draft.edits = [...state.draft.edits.filter((edit) => !isThisCell(edit)), {row, part, value: input.value}];
    afterAKey(false);
  };
  return element("label", {}, element("span", {}, label), input);
}

function markTheCells() {
  for (const input of findAll("#grid input")) {
    const row = JSON.parse(input.dataset.row);
    input.setAttribute("aria-invalid", mistakes.some(({key}) => row.every((name, place) => key[place] === name)));
  }
}

function showMistakes(found) {
  // A mistake in the grid is not yet in the text, so it has no line there.
  const isInTheText = found.length > 0 && !state.draft.edits.length;
  mistakes = found.map((each) => ({...each, line: isInTheText ? each.line : null}));
  find("#editable").hidden = isInTheText;
  find("#no-grid").hidden = !isInTheText;
  find("#mistakes").replaceChildren(
    ...mistakes.map(({message, line}) => {
      const link = line ? [element("button", {onclick: () => goToLine(line)}, `Line ${line}`), " "] : [];
      return element("li", {className: "warning"}, ...link, message);
    }),
  );
  find("#text").setAttribute("aria-invalid", mistakes.length > 0);
  markTheCells();
  drawGutter();
}

function drawGutter() {
  if (state.editor !== "rules") return;
  const gutter = document.createDocumentFragment();
  find("#text").value.split("\n").forEach((_, index) => {
    const mistake = mistakes.find(({line}) => line === index + 1);
    const properties = mistake ? {className: "mistaken", title: mistake.message} : {};
    gutter.append(element("div", properties, `${mistake ? "✗ " : ""}${index + 1}`));
  });
  find("#gutter").replaceChildren(gutter);
  find("#gutter").scrollTop = find("#text").scrollTop;
}

function goToLine(line) {
  find("[data-editor=rules]").click();
  const text = find("#text");
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
  text.focus();
  text.setSelectionRange(start, start + lines[line - 1].length);
  text.scrollTop = (text.scrollHeight * (line - 1)) / lines.length - text.clientHeight / 2;
}

async function download(job, fields) {
  notify("");
  const line = await ask("download", job, {...state.draft, ...fields});
  if (line?.answer) save(line.answer.file);
  else if (line) notify(line.error);
}

function setUpDesign() {
  choices("editor", () => {
    showTheEditor();
    drawGrid();
    if (state.draft.edits.length) refigure(true);
  });
  choices("detail", () => {
    find("#detail").replaceChildren();
    showDetail();
  });
  find("#text").oninput = () => {
    Object.assign(state.draft, {text: find("#text").value, edits: []});
    drawGutter();
    afterAKey(true);
  };
  find("#text").onscroll = () => (find("#gutter").scrollTop = find("#text").scrollTop);
  for (const name of ["wager", "paytable"]) {
    find(`#${name}`).onchange = () => refigure(true, {wager: find("#wager").value, paytable: find("#paytable").value});
  }
  find("#rounds").value = state.rounds;
  find("#rounds").onchange = (event) => {
    state.rounds = event.target.value;
    remember();
    showDetail();
  };
  bind("sheet", state.sheet);
  find("#save-rules").onclick = () => download("rule-file", {});
  find("#save-sheet").onclick = () => download("sheet", {format: "pdf", ...state.sheet});
}
