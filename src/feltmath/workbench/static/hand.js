// The Try a hand page.
"use strict";

const SUITS = {s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"]};
const RANKS = {T: "10", J: "jack", Q: "queen", K: "king", A: "ace"};
const JOKER = "Jk";
let layout = {deck: [], places: [], streets: []};
let dealingTo = "cards";

// The server reads the cards. This only has to recognise the usual spellings, to mark the deck and count the places.
function cardsIn(place) {
  let text = state.hand[place] ?? "";
  for (const [letter, [sign]] of Object.entries(SUITS)) text = text.replaceAll(sign, letter);
  const names = text.replaceAll("10", "T").match(/jk|[2-9tjqka][shdc]/gi) ?? [];
  return names.map((name) => name[0].toUpperCase() + name[1].toLowerCase());
}

function inCards(count) {
  return `${count} ${count > 1 ? "cards" : "card"}`;
}

async function openHand() {
  const line = await ask("hand", "table", state.draft);
  if (!line) return;
  layout = line.answer ?? {deck: [], places: [], streets: []};
  find("#places").replaceChildren(...layout.places.map(placeField));
  find("#bets").replaceChildren(...layout.streets.map(betField));
  drawDeck();
  if (!line.answer) return show(find("#values"), line, openHand);
  moveOn();
  await valueTheHand();
}

function placeField({id, title, cards}) {
  const input = element("input", {id: `place-${id}`, value: state.hand[id] ?? "", autocomplete: "off"});
  input.onfocus = () => {
    dealingTo = id;
    markTheDeck();
  };
  input.oninput = () => {
    state.hand[id] = input.value;
    valueTheHand();
  };
  return element("label", {}, element("span", {}, `${title} (${inCards(cards)})`), input);
}

function betField({name, actions}, street) {
  const select = element("select", {id: `bet-${street}`});
  fill(select, [["", "still to decide"], ...actions], state.hand[`bet-${street}`] ?? "");
  select.onchange = () => {
    state.hand[`bet-${street}`] = select.value;
    valueTheHand();
  };
  return element("label", {}, element("span", {}, capital(name)), select);
}

function drawDeck() {
  const names = [...new Set(layout.deck)].reverse();
  const rows = [...Object.keys(SUITS), JOKER[1]].map((suit) => names.filter((name) => name[1] === suit).map(cardButton));
  find("#deck").replaceChildren(...rows.filter((row) => row.length).map((row) => element("div", {}, ...row)));
  const first = find("#deck button");
  if (first) first.tabIndex = 0;
}

function cardButton(name) {
  const [sign, suit] = SUITS[name[1]] ?? [];
  const face = suit ? name[0].replace("T", "10") + sign : "Joker";
  const button = element("button", {className: `card ${suit ?? ""}`, tabIndex: -1, onclick: () => deal(name)}, face);
  button.dataset.card = name;
  if (suit) button.setAttribute("aria-label", `${RANKS[name[0]] ?? name[0]} of ${suit}`);
  return button;
}

// The deck is one stop for the Tab key, and the arrow keys move within it.
function moveInTheDeck(event) {
  const [down, right] = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}[event.key] ?? [];
  if (down === undefined) return;
  event.preventDefault();
  const rows = [...find("#deck").children];
  const row = rows[rows.indexOf(event.target.parentNode) + down];
  const column = [...event.target.parentNode.children].indexOf(event.target) + right;
  const next = row?.children[Math.min(column, row.children.length - 1)];
  if (!next) return;
  findAll("#deck button").forEach((each) => (each.tabIndex = each === next ? 0 : -1));
  next.focus();
}

function deal(name) {
  const copiesIn = (cards) => cards.filter((card) => card === name).length;
  const dealt = layout.places.flatMap(({id}) => cardsIn(id));
  const hasRoom = cardsIn(dealingTo).length < layout.places.find(({id}) => id === dealingTo).cards;
  const isTakenBack = copiesIn(dealt) >= copiesIn(layout.deck) || (!hasRoom && copiesIn(dealt) > 0);
  if (!isTakenBack && !hasRoom) return;
  if (isTakenBack) dealingTo = layout.places.find(({id}) => cardsIn(id).includes(name)).id;
  const cards = cardsIn(dealingTo);
  if (isTakenBack) cards.splice(cards.lastIndexOf(name), 1);
  else cards.push(name);
  find(`#place-${dealingTo}`).value = state.hand[dealingTo] = cards.join(" ");
  if (!isTakenBack) moveOn();
  valueTheHand();
}

function moveOn() {
  const open = layout.places.filter(({id, cards}) => cardsIn(id).length < cards).map(({id}) => id);
  if (!open.includes(dealingTo)) dealingTo = open[0] ?? "cards";
}

function markTheDeck() {
  const dealt = layout.places.flatMap(({id}) => cardsIn(id));
  findAll("#deck button").forEach((each) => each.setAttribute("aria-pressed", dealt.includes(each.dataset.card)));
  findAll("#places label").forEach((each) => each.classList.toggle("dealing", each.control.id === `place-${dealingTo}`));
}

async function valueTheHand() {
  remember();
  markTheDeck();
  cancel("hand");
  const output = find("#values");
  const lacking = layout.places.find(({id, needed}) => cardsIn(id).length < needed);
  if (lacking) {
    output.removeAttribute("aria-busy");
    const words = `Put ${inCards(lacking.needed)} in “${lacking.title}” to see the value of each action.`;
    output.replaceChildren(element("p", {}, words));
    return;
  }
  const bets = layout.streets.map((_, street) => find(`#bet-${street}`).value);
  const made = bets.slice(0, bets.findLastIndex(Boolean) + 1);
  if (made.includes("")) return show(output, {error: "Give the earlier bets first."});
  markAsOld(output);
  const cards = Object.fromEntries(layout.places.map(({id}) => [id, state.hand[id]]));
  const line = await ask("hand", "hand", {...state.draft, ...cards, bets: made.join(", ")});
  if (line) show(output, line);
}

function setUpHand() {
  find("#deck").onkeydown = moveInTheDeck;
  find("#clear-hand").onclick = () => {
    state.hand = {};
    dealingTo = "cards";
    openHand();
  };
}
