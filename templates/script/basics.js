// What all the other files use.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const data = JSON.parse(one("#data").textContent);
const language = document.documentElement.lang;

function fill(message, values) {
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language));
}

// For our own markup only: a user's text goes in through textContent.
function build(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

function withText(tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

function buildShape(svg) {
  return build(`<svg>${svg}</svg>`).firstElementChild;
}
