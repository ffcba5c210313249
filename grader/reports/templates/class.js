const table = document.getElementById("students"), body = table.tBodies[0];
const [filter, shown, more] = ["filter", "shown", "more"].map(id => document.getElementById(id));
const headers = [...table.tHead.rows[0].cells], folds = [...document.querySelectorAll("details")];
const baseLetters = new Intl.Collator("en", {sensitivity: "base"}), spellings = new Map();
const latin = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe"];
// Some letters, such as ł and ø, have no accent to take off, but sort as a plain letter does.
function plainLetter(letter) {
  if (!spellings.has(letter)) spellings.set(letter, latin.find(plain => !baseLetters.compare(plain, letter)) ?? letter);
  return spellings.get(letter);
}
function wordsOf(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase().toLowerCase();
  return bare.replace(/[^\0-\x7f]/gu, plainLetter).match(/[\p{L}\p{N}_]+/gu) ?? [];
}
// O'Brien and Ruiz-Vega are also found as one word.
const joinedWordsOf = text => wordsOf(text.replace(/['’ʼ`´-]/g, ""));
const [sameCode, setWord] = [table.dataset.sameCode, table.dataset.setWord].map(text => wordsOf(text).join(" "));
const setPattern = new RegExp(`(?:same code|${sameCode})(?: set| ${setWord})? (\\d+)`);
const tasks = new Set(wordsOf(table.dataset.tasks));
const rows = [...body.rows].map((row, rank) => {
  const words = wordsOf([row.cells[0].textContent, row.querySelector(".status")?.textContent, row.dataset.words].join(" "));
  words.push(...joinedWordsOf(row.cells[0].textContent));
  // A mistake's title may mention a task in which this student lost nothing.
  words.push(...wordsOf(row.querySelector(".notes").textContent).filter(word => !tasks.has(word)));
  return {row, rank, words: ` ${[...words, ...words.flatMap(word => word.split("_"))].join(" ")} `};
});
// A page opened from disk is loaded anew on Back, and by a review page's link. So the state is kept
// in the history entry for the one, and in the tab's storage for the other.
function stored() {
  try { return location.hash === "#back" && JSON.parse(sessionStorage.getItem(location.pathname)); } catch { return null; }
}
const state = {filter: "", column: 0, sign: 1, all: false, ...(history.state ?? stored())};

function save() {
  Object.assign(state, {top: scrollY, open: folds.flatMap((fold, at) => fold.open ? [at] : [])});
  try { sessionStorage.setItem(location.pathname, JSON.stringify(state)); } catch { /* Storage may be off. */ }
  try { history.replaceState(state, ""); } catch { /* Safari limits how often. The next one does it. */ }
}

function sort() {
  const header = headers[state.column], collator = new Intl.Collator(document.documentElement.lang, {numeric: true});
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", state.sign > 0 ? "ascending" : "descending");
  const isText = state.column > 0 && !header.classList.contains("number");
  for (const entry of rows) {
    const text = entry.row.cells[state.column].textContent.trim(), value = parseFloat(text.replace(",", "."));
    entry.key = isText ? text : state.column === 0 ? entry.rank : isNaN(value) ? -1 : value;
  }
  rows.sort((a, b) => state.sign * (isText ? collator.compare(a.key, b.key) : a.key - b.key) || a.rank - b.rank);
  body.append(...rows.map(entry => entry.row));
}

function show() {
  // A word may be only begun, unless it is a task's name, which may begin another's.
  const typed = wordsOf(state.filter).join(" "), set = typed.match(setPattern)?.[1];
  const wanted = wordsOf(typed.replace(setPattern, "")).map(word => tasks.has(word) ? ` ${word} ` : ` ${word}`);
  const limit = state.all ? Infinity : 500;
  let matches = 0;
  for (const {row, words} of rows) {
    row.hidden = (set !== undefined && row.dataset.set !== set) || !wanted.every(word => words.includes(word));
    row.classList.toggle("beyond", !row.hidden && ++matches > limit);
  }
  shown.textContent = shown.dataset.text.replace("{some}", matches);
  more.hidden = matches <= limit;
}

function change(changes) {
  Object.assign(state, changes);
  if ("column" in changes) sort();
  show();
  save();
}

headers.forEach((header, column) => header.querySelector("button")?.addEventListener("click", () =>
  change({column, sign: column === state.column ? -state.sign : 1})));
filter.addEventListener("input", () => change({filter: filter.value}));
more.addEventListener("click", () => change({all: true}));
for (const event of ["click", "scrollend", "pagehide"]) addEventListener(event, save);
document.querySelector("[href='#list']").addEventListener("click", event => {
  event.preventDefault();  // A new history entry would have none of the state.
  document.getElementById("list").scrollIntoView();
});

let closed = [];
addEventListener("beforeprint", () => {
  closed = folds.filter(fold => fold.classList.contains("part") && !fold.open);
  for (const fold of closed) fold.open = true;
});
addEventListener("afterprint", () => { for (const fold of closed) fold.open = false; });

history.scrollRestoration = "manual";
filter.value = state.filter;
if (state.open) folds.forEach((fold, at) => fold.open = state.open.includes(at));
sort();
show();
scrollTo(0, state.top ?? 0);
