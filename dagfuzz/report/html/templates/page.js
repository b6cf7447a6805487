"use strict";

// A picture fits the page until it is clicked, and then scrolls at its full size.
function zoom(event) {
  const figure = event.target.closest("figure");
  if (figure && !String(getSelection())) figure.classList.toggle("zoomed");
}
document.addEventListener("click", zoom);
document.addEventListener("keydown", (event) => event.key === "Enter" && zoom(event));

const filters = document.getElementById("filters");
if (filters) {
  const findings = [...document.querySelectorAll(".finding")];
  const apply = () => {
    const { words, ...choices } = Object.fromEntries(new FormData(filters));
    const wanted = Object.entries(choices).filter(([, value]) => value);
    const sought = words.trim().toLowerCase();
    let shown = 0;
    for (const finding of findings) {
      finding.hidden = !(
        wanted.every(([name, value]) => finding.dataset[name] === value) &&
        (!sought || finding.textContent.toLowerCase().includes(sought))
      );
      shown += !finding.hidden;
    }
    const [some, all] = [shown, findings.length].map((n) => n.toLocaleString("en"));
    filters.querySelector("output").value = `${some} of ${all} shown`;
  };
  filters.addEventListener("input", apply);
  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.hidden = false;
  apply();
}

function openLinked() {
  const linked = document.getElementById(location.hash.slice(1));
  if (linked instanceof HTMLDetailsElement) linked.open = true;
}
addEventListener("hashchange", openLinked);
openLinked();
