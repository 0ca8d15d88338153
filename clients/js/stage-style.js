/** The stage's looks. It is dark because a bright screen glares in glasses. */

export const STAGE_CSS = `
  :host { all: initial !important; }
  * { box-sizing: border-box; }
  [hidden] { display: none !important; }

  dialog {
    position: fixed; inset: 0; width: 100vw; height: 100vh; max-width: none; max-height: none;
    margin: 0; padding: 0; border: 0; outline: 0; overflow: hidden; direction: ltr;
    background: #0e1217; color: #e9eef4; color-scheme: dark; font: 17px/1.5 Inter, system-ui, sans-serif;
  }
  dialog:has(.panel[hidden]) { cursor: none; user-select: none; }

  .panel { position: absolute; inset: 0; display: grid; place-items: center; padding: 24px; overflow: auto; }
  .panel > div { display: grid; gap: 16px; justify-items: center; text-align: center; }
  h1 { margin: 0; font-size: 30px; font-weight: 650; letter-spacing: -0.02em; line-height: 1.2; }
  p { margin: 0; max-width: 40em; text-wrap: balance; color: #a9b5c3; }
  .advice { min-height: 1.5em; color: #ffc566; }
  .advice.fine { color: #5fe0b7; }

  .choices { display: flex; flex-wrap: wrap; gap: 12px; justify-content: center; margin-top: 8px; }
  button {
    padding: 10px 24px; border: 1px solid #36414f; border-radius: 9px;
    background: #1d252f; color: inherit; font: inherit; font-weight: 550; cursor: pointer;
  }
  button:first-child { border-color: #5fe0b7; background: #5fe0b7; color: #06231a; }
  button:hover { filter: brightness(1.12); }
  button:focus-visible { outline: 2px solid #e9eef4; outline-offset: 3px; }

  .hint { position: absolute; inset: auto 0 8px; max-width: none; text-align: center; font-size: 14px; }
  progress { position: absolute; inset: auto 0 0; width: 100%; height: 3px; border: 0; appearance: none; background: none; }
  progress::-webkit-progress-bar { background: none; }
  progress::-webkit-progress-value { background: #2c6b59; }
  progress::-moz-progress-bar { background: #2c6b59; }

  .target, .crosshair { position: absolute; left: -24px; top: -24px; width: 48px; height: 48px; }
  .target i { position: absolute; inset: 0; border-radius: 50%; background: #5fe0b7; }
  .target::after { content: ""; position: absolute; inset: 21px; border-radius: 50%; background: #06231a; }

  .aiming .target, .crosshair {
    background: linear-gradient(currentColor 0 0) center / 2px 100% no-repeat,
      linear-gradient(currentColor 0 0) center / 100% 2px no-repeat;
  }
  .aiming .target { color: #5fe0b7; }
  .aiming .target i { inset: 10px; border: 2px solid; background: none; scale: 1 !important; }
  .aiming .target::after { display: none; }
  .crosshair { pointer-events: none; }
  dialog:not(:has(.panel[hidden])) .crosshair { display: none; }

  .error-map { width: min(86vw, 760px); max-height: 44vh; }
  dl { display: flex; flex-wrap: wrap; gap: 8px 44px; justify-content: center; margin: 0; }
  dt { color: #a9b5c3; font-size: 14px; }
  dd { margin: 0; font-size: 24px; font-weight: 600; }
  dd small { display: block; color: #a9b5c3; font-size: 13px; font-weight: 400; }
  .legend { max-width: none; font-size: 13px; }
`;
