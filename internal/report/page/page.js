"use strict";
const box = document.getElementById("search");
const count = document.getElementById("count");
const everything = count?.textContent;
const groups = [...document.querySelectorAll(".group")].map((element) => ({
  element,
  stack: element.querySelector("pre").textContent.toLowerCase(),
  threads: [...element.querySelectorAll(".names li")],
}));
const states = new Set(groups.map((group) => group.element.dataset.state));
const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function matcher(query) {
  if (/^#\d+$/.test(query)) return (group, thread) => thread.dataset.id === query;
  if (states.has(query.toUpperCase())) return (group) => group.element.dataset.state === query.toUpperCase();
  const text = query.toLowerCase();
  // The name of a pool has a star for what differs among its threads.
  if (text.includes("*")) {
    const name = new RegExp(`^${text.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`, "i");
    return (group, thread) => name.test(thread.textContent);
  }
  return (group, thread) =>
    thread.textContent.toLowerCase().includes(text) || thread.dataset.locks.includes(text) || (group.hit ??= group.stack.includes(text));
}

function search() {
  const query = box.value.trim();
  const matches = matcher(query);
  const shown = [];
  let total = 0;
  for (const group of groups) {
    group.hit = undefined;
    const found = group.threads.filter((thread) => !(thread.hidden = !matches(group, thread)));
    group.element.hidden = found.length === 0;
    if (found.length === 0) continue;
    group.element.querySelector(".count").textContent = found.length;
    group.element.querySelector(".who").textContent = found[0].textContent;
    shown.push(group.element);
    total += found.length;
  }
  for (const element of shown) element.open = query !== "" && shown.length <= 3;
  count.textContent = query === "" ? everything : `${plural(total, "thread")} in ${plural(shown.length, "stack")}, of ${everything}`;
}

box?.addEventListener("input", search);
document.addEventListener("click", (event) => {
  const query = event.target.closest("[data-search]")?.dataset.search;
  if (!query || !box) return;
  box.value = box.value === query && event.target.closest(".filters") ? "" : query;
  search();
  document.getElementById("threads").scrollIntoView();
});
