// Chooses the game and the page, and starts the workbench.
"use strict";

const FIRST_GAME = "top-flush";
const PAGES = {design: openDesign, verify: openVerify, hand: openHand};

function showThePage() {
  clearTimeout(designTimer);
  ["figures", "detail", "verify", "hand"].forEach(cancel);
  for (const name of Object.keys(PAGES)) find(`#${name}`).hidden = name !== state.page;
  if (!state.draft) return;
  nameTheGame();
  remember();
  PAGES[state.page]();
}

function nameTheGame() {
  Object.assign(find("#own-file"), {hidden: Boolean(state.draft.built_in), textContent: state.draft.name});
  find("#game").value = state.draft.built_in ?? "";
}

function mayLoseTheChanges() {
  return !isChanged() || confirm("Your changes to these rules will be lost, unless you have downloaded them. Go on?");
}

async function openAGame(builtIn, files = {}) {
  notify("");
  const line = await ask("open", "open", {built_in: builtIn, files});
  if (!line) return;
  if (!line.answer) {
    notify(line.error);
    if (state.draft) nameTheGame();
    return;
  }
  const {name, text, built_in, files_needed} = line.answer;
  const others = Object.fromEntries(files_needed.map((each) => [each, files[each]]));
  state.draft = {name, text, first_text: text, built_in, files: others, edits: []};
  Object.assign(state, {wagers: [], paytables: [], wager: "", paytable: "", grid: [], hand: {}});
  findAll(".output").forEach((each) => each.replaceChildren());
  showThePage();
}

async function openRuleFiles(files) {
  if (!files.length || !mayLoseTheChanges()) return;
  try {
    await openAGame(null, await encoded(files));
  } catch (error) {
    notify(error.message);
  }
}

setUpDesign();
setUpVerify();
setUpHand();
choices("page", showThePage);
find("#game").onchange = (event) => (mayLoseTheChanges() ? openAGame(event.target.value) : nameTheGame());
find("#rule-files").onchange = async (event) => {
  await openRuleFiles([...event.target.files]);
  event.target.value = "";
};
find("#start-again").onclick = () => {
  if (!mayLoseTheChanges()) return;
  Object.assign(state.draft, {text: state.draft.first_text, edits: []});
  showThePage();
};
find("#cancel").onclick = () => running.forEach((control) => control.abort("cancelled"));

// A file may be dropped anywhere. Otherwise the browser would leave the page to show it.
document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  if (state.page !== "verify" || files.some((file) => /\.toml$/i.test(file.name))) openRuleFiles(files);
  else if (files.length > 1) notify("Drop one document at a time.");
  else submit(files[0]);
};

showThePage();
if (!state.draft) openAGame(FIRST_GAME);
