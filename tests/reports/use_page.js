// Uses report.html as a reader would, and leaves what it saw in the element "seen".
(async () => {
  const seen = {errors: []};
  addEventListener("error", (event) => seen.errors.push(event.message));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const shown = (selector) => all(selector).filter((node) => node.checkVisibility());
  const texts = (selector) => shown(selector).map((node) => node.textContent);
  const after = (target, event, action) => new Promise((done) => {
    target.addEventListener(event, () => setTimeout(done), {once: true});
    action();
  });
  const enter = (selector, value, event) => {
    all(selector)[0].value = value;
    all(selector)[0].dispatchEvent(new Event(event));
  };
  const foreign = new Set();
  const noteForeign = () => all("img, iframe, link, [src], [onerror]").forEach((node) => foreign.add(node));
  const visit = (tab) => {
    noteForeign();
    return after(window, "hashchange", () => all(`nav a[href="#${tab}"]`)[0].click());
  };

  try {
    seen.header = texts("header").join();
    seen.warnings = texts(".warnings").join();
    seen.shades = Object.fromEntries(all(".heat tbody tr").map((row) => [row.cells[0].textContent,
      [...row.querySelectorAll("[data-shade]")].map((cell) => cell.dataset.shade)]));
    all(".heat [data-shade=known]")[0].click();
    seen.chosen_cell = texts("aside").join();
    enter("select[name=colours]", "colour by error", "change");
    enter("nav input", "SQRT", "input");
    seen.filtered_ops = texts(".heat tbody th");
    enter("nav input", "", "input");

    await visit("findings");
    enter("select[name=status]", "known", "change");
    seen.known_findings = texts(".finding > summary b");
    enter("select[name=status]", "", "change");
    enter("nav input", "distribution", "input");
    seen.searched_findings = texts(".finding > summary b");
    enter("nav input", "", "input");
    for (const row of all(".finding")) await after(row, "toggle", () => row.firstChild.click());
    seen.opened_findings = texts(".finding .body").join();

    await visit("accuracy");
    seen.error_plots = all("main svg").length;
    await visit("random");
    seen.histogram_bars = all("main rect").map((bar) => bar.height.baseVal.value);
    await visit("run");
    noteForeign();
  } catch (error) {
    seen.errors.push(String(error.stack));
  }
  seen.title = document.title;
  seen.foreign_elements = foreign.size;
  seen.loaded = performance.getEntriesByType("resource").length;
  const holder = Object.assign(document.createElement("script"), {type: "application/json", id: "seen"});
  holder.textContent = JSON.stringify(seen).replaceAll("<", "\\u003c");
  document.body.append(holder);
})();
