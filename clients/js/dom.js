/** Builds elements. Strings become text nodes, so users' text is never read as markup. */

const SVG = "http://www.w3.org/2000/svg";

/** An HTML element with these properties and children. */
export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** An SVG element with these attributes and children. */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

/** Styles made this way pass any Content-Security-Policy of the host page. */
export function styleSheet(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/** Whether targets are being shown on this page. */
export function stageIsOpen() {
  return document.querySelector("gazed-stage") !== null;
}
