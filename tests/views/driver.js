// Runs a test's script in a page, and notes every error and every attempt to load something.
const problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));

const settle = () => new Promise((done) => setTimeout(done, 1000));
const textOf = (selector) => document.querySelector(selector).textContent;

async function clickNode(network, id) {
  const canvas = document.querySelector("#graph canvas");
  const { left, top } = canvas.getBoundingClientRect();
  const { x, y } = network.canvasToDOM(network.getPosition(id));
  const pointer = { bubbles: true, pointerType: "mouse", clientX: left + x, clientY: top + y };
  canvas.dispatchEvent(new PointerEvent("pointerdown", { ...pointer, buttons: 1 }));
  canvas.dispatchEvent(new PointerEvent("pointerup", pointer));
  await settle();
}

function drive(script) {
  addEventListener("load", async () => {
    await settle();
    const result = await script().catch((error) => problems.push(`${error}`));
    if (document.title === "ran") problems.push("the document's own script ran");
    const output = document.createElement("output");
    output.textContent = JSON.stringify({ result, problems });
    document.body.replaceChildren(output);
  });
}
