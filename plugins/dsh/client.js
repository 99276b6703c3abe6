// Mnemosyne's card above the prompt box. It shows what the host relays from Moth, always as text.

/**
 * @typedef {Record<string, any>} Json
 * @typedef {{ label: string, count: number }} Count
 * @typedef {{ time: string, call: string, reason: string }} Block
 * @typedef {{ headline?: string, counters?: Count[], categories?: Count[], blocks?: Block[] }} Card
 */

/** @type {Json} */ (window).__ModuleLoader__.load({
  id: "moth-mnemosyne",
  /** @param {(name: string) => Json} load */
  factory(load) {
    const { createElement: h, useEffect, useState } = load("react");
    const SLOT = "conversation.input.dock";
    const POLL_MS = 1500;
    const OPEN_KEY = "moth.card.open";

    // The variables are the harness's own, so the card follows its theme and the width of its prompt box.
    const STYLE = `
      .moth-card { --inset: calc(4 * var(--dsh-composer-dock-inset, 8px)); box-sizing: border-box; flex: none;
        width: calc(100% - 2 * var(--dsh-composer-side-clearance, 0px) - var(--inset)); margin: 0 auto;
        max-width: calc(var(--dsh-composer-card-max-width, 780px) - var(--inset)); padding: 6px 12px;
        border: 1px solid var(--dsw-alias-border-l1); border-radius: 12px; background: var(--dsw-specific-tip);
        color: var(--dsw-alias-label-tertiary); font-size: 13px; line-height: 24px; }
      .moth-card summary { display: flex; flex-wrap: wrap; gap: 0 14px; cursor: pointer; list-style: none; }
      .moth-card summary::after { content: ""; width: 6px; height: 6px; margin: 10px 4px 0 auto;
        border: solid; border-width: 1.5px 0 0 1.5px; rotate: 45deg; }
      .moth-card[open] summary::after { margin-top: 6px; rotate: 225deg; }
      .moth-card b { color: var(--dsw-alias-label-primary); font-weight: 500; font-variant-numeric: tabular-nums; }
      .moth-card ul { margin: 0; padding: 0; list-style: none; }
      .moth-card .moth-categories { display: flex; gap: 10px; margin: 2px 0 6px; font-size: 12px; }
      .moth-categories li { flex: 1; min-width: 0; white-space: nowrap; overflow: hidden; }
      .moth-bar { height: 4px; border-radius: 2px; background: var(--dsw-alias-border-l2); overflow: hidden; }
      .moth-bar div { height: 100%; background: var(--dsw-alias-state-business-primary); }
      .moth-blocks li { display: flex; gap: 10px; white-space: nowrap; }
      .moth-blocks time { flex: none; font-variant-numeric: tabular-nums; }
      .moth-blocks b { flex: none; max-width: 40%; color: var(--dsw-alias-state-error-primary); font-weight: 400; }
      .moth-blocks b, .moth-blocks span { overflow: hidden; text-overflow: ellipsis; }`;

    /**
     * The host answers by RPC in harness 0.1, and at a plain address from 0.2 on.
     * @param {Json} connection
     * @param {string} session
     * @returns {Promise<Card>}
     */
    async function fetchCard(connection, session) {
      try {
        const answer = await connection.rpc.call("/moth", "card", { session });
        if (answer.ok) return answer.value;
      } catch {
        // There is no such channel.
      }
      return (await fetch(`/api/moth?${new URLSearchParams({ session })}`)).json();
    }

    /**
     * @param {Json} connection
     * @param {string} session
     * @returns {Card}
     */
    function useCard(connection, session) {
      const [shown, show] = useState({});
      useEffect(() => {
        let stopped = false;
        async function poll() {
          while (!stopped) {
            const card = document.hidden ? undefined : await fetchCard(connection, session).catch(() => undefined);
            if (card && !stopped) show({ session, card });
            await new Promise((resume) => setTimeout(resume, POLL_MS));
          }
        }
        void poll();
        return () => void (stopped = true);
      }, [session]);
      return (shown.session === session && shown.card) || {};
    }

    /** @param {Count} counter */
    const counter = ({ label, count }) => h("span", { key: label }, h("b", null, count), ` ${label}`);

    /** @param {Count[]} categories */
    function categoryList(categories) {
      const most = Math.max(1, ...categories.map(({ count }) => count));
      const items = categories.map(({ label, count }) => {
        const bar = h("div", { className: "moth-bar" }, h("div", { style: { width: `${(100 * count) / most}%` } }));
        return h("li", { key: label }, `${label} `, h("b", null, count), bar);
      });
      return h("ul", { className: "moth-categories", "aria-label": "Categories" }, items);
    }

    /** @param {Block[]} blocks */
    function blockList(blocks) {
      const items = blocks.map(({ time, call, reason }, key) => {
        const today = new Date(time).toDateString() === new Date().toDateString();
        const when = new Date(time).toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium" });
        const parts = [h("time", { dateTime: time }, when), h("b", null, call), h("span", null, reason)];
        return h("li", { key, title: `${call}\n${reason}` }, ...parts);
      });
      return h("ul", { className: "moth-blocks", "aria-label": "Recent blocks" }, items);
    }

    /** @param {{ connection: Json, sessionId: string }} props */
    function MothCard({ connection, sessionId }) {
      const { headline, counters, categories, blocks } = useCard(connection, sessionId);
      const [open] = useState(() => localStorage.getItem(OPEN_KEY) !== "false");
      if (!headline && !counters) return null;
      const onToggle = (/** @type {Json} */ event) => localStorage.setItem(OPEN_KEY, event.currentTarget.open);
      return h(
        "details",
        { className: "moth-card", "aria-label": "Mnemosyne", open, onToggle },
        h("summary", null, h("b", null, "Mnemosyne"), headline && h("span", null, headline), counters?.map(counter)),
        h("style", null, STYLE),
        categories && categoryList(categories),
        blocks && blockList(blocks),
      );
    }

    return {
      inject: ["slots", "connection"],
      /** @param {Json} ctx */
      apply({ slots, connection }) {
        const Card = (/** @type {Json} */ { sessionId }) => h(MothCard, { connection, sessionId });
        slots.inject(SLOT, () => slots.register({ name: SLOT, id: "moth", order: 50 }, Card));
      },
    };
  },
});
