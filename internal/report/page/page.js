"use strict";
{
  const box = document.getElementById("search");
  const count = document.getElementById("count");
  const everything = count?.textContent;
  // An address is found with or without its leading zeros.
  const plain = (text) => text.toLowerCase().replace(/0x0+/g, "0x");
  const groups = [...document.querySelectorAll(".group")].map((element) => ({
    element,
    stack: plain(element.querySelector("pre").textContent),
    threads: [...element.querySelectorAll(".names li")],
  }));
  const states = new Set(groups.map((group) => group.element.dataset.state).filter(Boolean));
  const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  const nameOf = (thread) => thread.firstChild.textContent;

  const matcher = (query) => {
    if (/^#\d+$/.test(query)) return (group, thread) => thread.id === `thread-${query.slice(1)}`;
    if (states.has(query.toUpperCase())) return (group) => group.element.dataset.state === query.toUpperCase();
    // A name may be pasted with its quotes, and with the rest of its line in a dump.
    const quoted = query.match(/^"(.+)"(?: #\d+.*|[,:])?$/)?.[1];
    if (quoted) return (group, thread) => nameOf(thread) === quoted || nameOf(thread) === query;
    // The name of a pool has a star for what differs among its threads.
    if (query.includes("*")) {
      const name = new RegExp(`${query.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`, "i");
      return (group, thread) => name.test(nameOf(thread));
    }
    const text = plain(query);
    return (group, thread) => plain(thread.textContent).includes(text) || (group.hit ??= group.stack.includes(text));
  };

  const search = () => {
    const query = box.value.trim();
    const matches = query === "" ? () => true : matcher(query);
    const shown = [];
    let total = 0;
    for (const group of groups) {
      group.hit = undefined;
      const found = group.threads.filter((thread) => !(thread.hidden = !matches(group, thread)));
      group.element.hidden = found.length === 0;
      if (found.length === 0) continue;
      const number = found.length === group.threads.length ? Number(group.element.dataset.count) : found.length;
      group.element.querySelector(".count").textContent = number;
      group.element.querySelector(".who").textContent = nameOf(found[0]);
      shown.push(group.element);
      total += number;
    }
    for (const element of shown) element.open = query !== "" && shown.length <= 3;
    count.textContent = query === "" ? everything : `${plural(total, "thread")} in ${plural(shown.length, "stack")}, of ${everything}`;
    return shown;
  };

  // queryOf returns the search that an address stands for, or undefined.
  const queryOf = (address) => {
    const [, kind, value] = address.match(/^#(thread-|lock-|search=)(.*)/) ?? [];
    try {
      return kind && (kind === "thread-" ? "#" : "") + decodeURIComponent(value);
    } catch {
      return value;
    }
  };

  // The page's state is its address, so that a reload keeps it and Back returns.
  const follow = () => {
    const query = queryOf(location.hash);
    let target = document.getElementById(location.hash.slice(1));
    if (box) {
      box.value = query ?? "";
      const [first] = search();
      if (query !== undefined) {
        target = first?.querySelector("summary") ?? box;
        document.getElementById("threads").scrollIntoView();
      }
    }
    if (target && target.tabIndex < 0) target.tabIndex = -1;
    target?.focus({ preventScroll: true });
  };

  box?.addEventListener("input", () => {
    // Only the first key of a search is a step for Back.
    history[location.hash.startsWith("#search=") ? "replaceState" : "pushState"](null, "", `#search=${encodeURIComponent(box.value)}`);
    search();
  });
  addEventListener("hashchange", follow);
  // A link to where the page already is makes no event.
  document.addEventListener("click", (event) => {
    if (event.target.closest("a")?.getAttribute("href") === location.hash) setTimeout(follow);
  });
  addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((element) => (element.open = true)));
  addEventListener("afterprint", () => box && search());
  follow();
  // The browser moves to the address by itself once the page has loaded.
  addEventListener("load", () => location.hash && setTimeout(follow));
}
