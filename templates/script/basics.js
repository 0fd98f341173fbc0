// Helpers and data that all the other files use.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const data = JSON.parse(one("#data").textContent);
const language = document.documentElement.lang;

// Returns the message with each {field} replaced by its value.
function fill(message, values) {
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language));
}

// Returns the element for some HTML. Use it only for trusted markup; set a user's text through textContent.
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

// Returns the SVG element for some trusted markup.
function buildShape(svg) {
  return build(`<svg>${svg}</svg>`).firstElementChild;
}
