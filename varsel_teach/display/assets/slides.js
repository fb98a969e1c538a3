// Shrinks each slide's text until it fits, down to a size that the back row can still read.
const SMALLEST_FONT = 20;

function overflows(slide) {
  const content = slide.querySelector(".content");
  const bottom = slide.getBoundingClientRect().bottom - 40;
  return content.getBoundingClientRect().bottom > bottom || content.scrollWidth > content.clientWidth + 1;
}

function fit(slide) {
  let size = parseFloat(getComputedStyle(slide).fontSize);
  while (overflows(slide) && size > SMALLEST_FONT) slide.style.fontSize = `${--size}px`;
  slide.dataset.overflows = overflows(slide);
  return size;
}

addEventListener("load", () => {
  // The steps of one widget share a size, so that nothing jumps between them.
  const groups = {};
  document.querySelectorAll(".slide").forEach((slide) => (groups[slide.dataset.group] ??= []).push(slide));
  for (const slides of Object.values(groups)) {
    const size = Math.min(...slides.map(fit));
    slides.forEach((slide) => (slide.style.fontSize = `${size}px`));
  }
  if (window.Reveal) {
    document.querySelector("#deck").className = "reveal";
    Reveal.initialize({
      width: 1280, height: 720, margin: 0, center: false, hash: true, slideNumber: "c/t",
      transition: "none", help: false, scrollActivationWidth: null, plugins: [RevealNotes],
    });
  }
});
