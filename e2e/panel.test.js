// The live panel and the report file, in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { MOTH, createSandbox } from "./support/sandbox.js";

const MARKUP = `</script><img src=x onerror="document.title='ran'"><b>bold</b>`;
const missing = (name) => `ModuleNotFoundError: No module named '${name}'`;

let browser;
before(async () => {
  const folders = process.env.PATH.split(delimiter);
  const programs = ["chromium", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? programs.find(existsSync);
  assert.ok(executablePath, "there is no chromium on PATH");
  // No name resolves, so the browser stays on loopback.
  browser = await chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
});
after(() => browser?.close());

/** A project with an agent in it, and a page that collects its own errors. */
async function createScene(t) {
  const page = await browser.newPage();
  let server, stopped;
  // This must come before the sandbox is removed, or the server would make its state folder again.
  t.after(async () => {
    server?.kill();
    await Promise.all([stopped, page.close()]);
  });
  const sandbox = await createSandbox(t);
  const options = { cwd: sandbox.project, env: sandbox.env };
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));

  function play(...events) {
    const common = { session: "one", cwd: sandbox.project, tool: "Bash", kind: "shell" };
    const input = events.map((event) => `${JSON.stringify({ ...common, ...event })}\n`).join("");
    return JSON.parse(
      execFileSync(MOTH, ["hook", "generic"], { ...options, input })
        .toString()
        .trim()
        .split("\n")
        .at(-1),
    );
  }

  async function serve() {
    server = spawn(MOTH, ["panel"], options);
    stopped = once(server, "exit");
    await page.goto(String(await once(server.stdout, "data")).match(/http\S+/)[0]);
    return server;
  }

  const lessons = page.locator("#lessons details");
  return {
    ...sandbox,
    page,
    errors,
    play,
    serve,
    lessons,
    lesson: (hasText) => lessons.filter({ hasText }),
    button: (name) => page.getByRole("button", { name, exact: true }),
    shows: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    hasFocus: (locator) => locator.evaluate((element) => element === document.activeElement),
  };
}

const failed = (command, output) => ({ event: "after_call", input: { command }, ok: false, exit_code: 1, output });
const passed = (command) => ({ event: "after_call", input: { command }, ok: true, exit_code: 0, output: "done" });
const attempt = (command) => ({ event: "before_call", input: { command } });
const cured = [failed("python app.py", missing("yaml")), passed("pip install pyyaml"), passed("python app.py")];
const loop = Array(2).fill(failed(`python '${MARKUP.replaceAll("'", "")}'`, `ValueError: bad tag ${MARKUP}`));
const many = Array.from({ length: 30 }, (_, index) => failed("python b.py", missing(`pkg_${"x".repeat(index)}`)));

async function assertMarkupIsText({ page, shows, errors }) {
  await shows("#lessons summary", MARKUP);
  await shows("#log summary", "<b>bold</b>");
  assert.equal(await page.locator("img, b").count(), 0);
  assert.equal(await page.title(), "project · Moth");
  assert.deepEqual(errors, []);
}

test("an empty page says what to do, then shows a block without a reload, then says that the server is gone", async (t) => {
  const scene = await createScene(t);
  const { page, play, shows } = scene;
  const server = await scene.serve();
  await shows("#welcome", "moth init");
  await page.evaluate(() => (window.sameLoad = true));
  play(...loop);
  await shows("#count-failures", /^2$/);
  await shows("#log", "No call has been blocked");
  // Long enough for the server to take the store as settled, so that it has to notice the change.
  await page.waitForTimeout(3500);
  const { block } = play(attempt(loop[0].input.command));
  await shows("#count-blocked", /^1$/);
  assert.equal(await page.locator("#log pre").textContent(), block);
  await shows("#readout", "1 blocked");
  assert.ok(await page.evaluate(() => window.sameLoad));
  assert.ok(await page.locator("#welcome").isHidden());
  await assertMarkupIsText(scene);

  await page.setViewportSize({ width: 320, height: 600 });
  await scene.lessons.first().click();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);

  const link = page.url();
  await page.evaluate(() => (location.hash = "wrong"));
  await shows("[role=alert]", "Open the whole link");
  await page.goto(link);
  await shows("#pulse", "Live");
  server.kill();
  await shows("[role=alert]", "Run moth panel again");
});

test("updates keep the focus, open lessons and typing", async (t) => {
  const { page, play, serve, shows, lesson, lessons, button, hasFocus, errors } = await createScene(t);
  play(...cured, failed("python b.py", missing("redis")));
  await serve();
  await page.locator("#tool").fill("git pu");
  const summary = lesson("yaml").locator("summary");
  await summary.press("Enter");

  // First it moves to the top, then it is pushed past the end of the list.
  play(cured[0]);
  await shows("#lessons details:first-child", "yaml");
  assert.ok(await hasFocus(summary));
  play(...many);
  await shows("#count-lessons", /^32$/);
  await shows("#listed", "26 lessons");
  assert.ok(await hasFocus(summary));
  assert.ok(await lesson("yaml").locator(".fix").isVisible());
  assert.equal(await page.locator("#tool").inputValue(), "git pu");

  await button("Show more").press("Enter");
  await shows("#listed", "32 lessons");
  await page.keyboard.type("/PyYAML");
  await shows("#listed", /^1 lesson$/);
  assert.match(await lessons.textContent(), /pip install pyyaml/);
  await page.locator("#timeline").press("End");
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.locator("#timeline").getAttribute("aria-valuetext"), /: 0 failed, 0 fixed, 0 blocked$/);
  assert.deepEqual(errors, []);
});

test("a block that is being read stays, and leads to its lesson", async (t) => {
  const { page, play, serve, shows, lesson, button, moth } = await createScene(t);
  play(...cured, ...loop, attempt(loop[0].input.command));
  await serve();
  await page.locator("#log summary").click();
  await moth("forbid", "git push");
  play(...Array(12).fill(attempt("git push")));
  await shows("#count-blocked", /^13$/);
  await button("Show the lesson").click();
  await lesson("bad tag").locator(".rows").waitFor();
  await shows("#listed", /^1 lesson$/);
});

test("share, forget, forbid and allow reach the store", async (t) => {
  const { page, play, serve, shows, lesson, button, read, moth, hasFocus, errors } = await createScene(t);
  play(...cured);
  await serve();
  await page.locator("#tool").fill("git push");
  await page.keyboard.press("Enter");
  await shows("#bans", "git push");
  assert.ok(play(attempt("git push origin")).block);
  await button("Allow git push").click();
  await shows("#toast", "allowed again");
  assert.deepEqual(play(attempt("git push origin")), {});

  await lesson("yaml").click();
  await button("Share with the team").click();
  await shows("#lessons summary", "in the team file");
  assert.match(read(".moth/fix-memory.jsonl"), /pip install pyyaml/);

  const total = async () => JSON.parse(await moth("status", "--json")).total;
  for (const declining of ["Escape", "Enter"]) {
    await button("Forget").press("Enter");
    await shows("dialog", "Forget this lesson?");
    await page.keyboard.press(declining);
    assert.equal(await total(), 1);
  }
  await button("Forget").press("Enter");
  await page.getByLabel("Withdraw it").check();
  await page.locator("dialog .danger").press("Enter");
  await shows("#listed", "No lessons yet");
  assert.equal(await total(), 0);
  assert.match(read(".moth/forgotten.jsonl"), /"id"/);
  assert.ok(await hasFocus(page.locator("#lessons-title")));
  assert.deepEqual(errors, []);
});

test("the report is the same view in one file that asks for nothing", async (t) => {
  const scene = await createScene(t);
  const { page, play, shows } = scene;
  play(...cured, ...loop, attempt(loop[0].input.command));
  await scene.moth("report", "--html");
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const file = pathToFileURL(join(scene.project, "moth-report.html")).href;
  await page.goto(file);
  await shows("#count-blocked", /^1$/);
  await assertMarkupIsText(scene);
  await page.locator("#search").fill("pyyaml");
  await shows("#listed", /^1 lesson$/);
  await scene.lessons.click();
  assert.equal(await page.getByRole("button").count(), 0);
  assert.deepEqual(requests, [file]);
});
