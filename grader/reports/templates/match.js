// Without this script, the page lists every file, one below another.
const [pair, versions, verdict] = ["pair", "versions", "verdict"].map(id => document.getElementById(id));
const listings = [...versions.querySelectorAll("pre")], selects = [...pair.querySelectorAll("select")];

function show() {
  const chosen = selects.map(select => select.selectedOptions[0].dataset);
  [...pair.children].forEach((side, at) => {
    side.querySelector("header p").textContent = chosen[at].facts;
    side.lastElementChild.replaceChildren(listings[chosen[at].version].cloneNode(true));
  });
  const isOneStudent = selects[0].selectedIndex === selects[1].selectedIndex;
  verdict.textContent = isOneStudent ? "" : verdict.dataset[chosen[0].version === chosen[1].version ? "identical" : "different"];
}

for (const select of selects) select.addEventListener("change", show);
document.querySelectorAll("a.file").forEach((link, at) => link.addEventListener("click", event => {
  event.preventDefault();
  if (at !== selects[0].selectedIndex) selects[1].selectedIndex = at;
  show();
  verdict.scrollIntoView();
}));
addEventListener("pageshow", show);  // Back restores the choices after this script has run.
versions.remove();
pair.hidden = false;
show();
