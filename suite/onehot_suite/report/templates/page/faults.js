// With a target chosen, a fault shows only what that target did. data-for lists the choices that
// show an element, in which "" is every target.

document.querySelector("[data-view=faults]")?.addEventListener("draw", ({ target: view, detail }) => {
  for (const part of view.querySelectorAll("[data-for]")) {
    part.hidden = !JSON.parse(part.dataset.for).includes(detail.target);
  }
});
