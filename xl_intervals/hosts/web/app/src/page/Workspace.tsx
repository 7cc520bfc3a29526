// One table: the question on one side, and its answer on the other.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Engine } from "../engine";
import { Actions } from "./Actions";
import { Icon } from "./Icon";
import { FaultNotice, Working } from "./Notices";
import { Parts } from "./Parts";
import { Question } from "./Question";
import { useReply } from "./requests";
import { TableView } from "./TableView";
import { Tabs } from "./Tabs";
import type { Answer, Choices, Host, Opened, Part, Source } from "./view";
import { isInWhatIf, WhatIf } from "./WhatIf";

interface Props {
  engine: Engine;
  host: Host;
  source: Source;
}

const ANSWER = "Answer";
const TABLE = "Data";

export function Workspace({ engine, host, source, onClose }: Props & { onClose(): void }) {
  const [sheet, setSheet] = useState("");
  const opened = useReply<Opened>(engine, "open_table", source, { sheet });
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => title.current?.focus(), []);
  const table = opened.fault || opened.progress ? undefined : opened.result;
  const sheets = opened.result?.sheets ?? [];

  return (
    <main class="workspace">
      <div class="source">
        <h1 ref={title} tabIndex={-1}>
          <Icon name="table" />
          <span>{source.name}</span>
        </h1>
        {table && <span class="size">{table.size}</span>}
        {sheets.length > 1 && (
          <label class="inline">
            Sheet
            <select value={sheet || opened.result?.sheet} onChange={(event) => setSheet(event.currentTarget.value)}>
              {sheets.map((name) => (
                <option key={name} value={name}>
                  {name || "All periods"}
                </option>
              ))}
            </select>
          </label>
        )}
        <button type="button" class="quiet" onClick={onClose}>
          Use other data
        </button>
      </div>
      <Working progress={opened.progress} onCancel={opened.cancel} />
      {opened.progress ? <Placeholder /> : <FaultNotice fault={opened.fault} onRetry={opened.retry} />}
      {table && <Study key={sheet} engine={engine} host={host} source={source} sheet={sheet} table={table} />}
    </main>
  );
}

function Study({ engine, host, source, sheet, table }: Props & { sheet: string; table: Opened }) {
  const [choices, setChoices] = useState(table.choices);
  const [wantedTab, setTab] = useState(ANSWER);
  const change = (changes: Partial<Choices>) => setChoices((before) => ({ ...before, ...changes }));
  const question = { sheet, choices };
  const { result: answer, fault, progress, cancel, retry } = useReply<Answer>(engine, "answer", source, question);
  const tabs = [ANSWER, TABLE, ...(answer?.sections ?? [])];
  const tab = tabs.includes(wantedTab) ? wantedTab : ANSWER;
  // A half-typed value must not make the page jump, so the last answer keeps its place, blurred.
  const isMistyped = tab === ANSWER && answer !== undefined && isInWhatIf(fault);
  const shown = fault && !isMistyped ? undefined : answer;
  const hasCause = fault?.field !== undefined || fault?.column !== undefined;

  return (
    <div class="study">
      <Question table={table} answer={answer} choices={choices} fault={fault} onChange={change} />
      <div class="results" aria-busy={progress !== undefined}>
        <div class="toolbar">
          <Tabs names={tabs} selected={tab} onSelect={setTab} />
          <Actions
            engine={engine}
            host={host}
            source={source}
            question={question}
            isReady={answer !== undefined && !fault && !progress}
          />
        </div>
        <Working progress={progress} onCancel={cancel} />
        <div class="panel" role="tabpanel" id="panel" aria-label={tab}>
          {!isMistyped && <FaultNotice fault={fault} onRetry={hasCause ? undefined : retry} />}
          {tab === ANSWER && (
            <>
              {!answer && !fault && <Placeholder />}
              {shown && (
                <section class="card headline" aria-live="polite" inert={isMistyped}>
                  <Parts parts={shown.headline} />
                  {shown.verdict && (
                    <p class="verdict">
                      <strong>Can this be trusted?</strong> {shown.verdict}
                    </p>
                  )}
                </section>
              )}
              <div class={answer?.inputs.length ? "beneath with-scenarios" : "beneath"}>
                {answer && <WhatIf answer={answer} choices={choices} fault={fault} onChange={change} />}
                <div class="cards" inert={isMistyped}>
                  {shown && <Cards parts={shown.parts} />}
                </div>
              </div>
            </>
          )}
          {tab === TABLE && <TableView engine={engine} source={source} question={question} fault={fault} />}
          {tab !== ANSWER && tab !== TABLE && shown && (
            <ReportSection key={tab} engine={engine} source={source} payload={{ ...question, name: tab }} />
          )}
        </div>
      </div>
    </div>
  );
}

function ReportSection({ engine, source, payload }: { engine: Engine; source: Source; payload: object }) {
  const { result, fault, progress, cancel, retry } = useReply<Part[]>(engine, "section", source, payload);
  return (
    <>
      <Working progress={progress} onCancel={cancel} />
      <FaultNotice fault={fault} onRetry={retry} />
      {!fault && (result ? <Cards parts={result} /> : <Placeholder />)}
    </>
  );
}

/** A card for each heading and each chart, with what follows it. */
function Cards({ parts }: { parts: Part[] }) {
  const cards: Part[][] = [];
  parts.forEach((part, index) => {
    const before = parts[index - 1];
    const isHeading = (each?: Part) => each?.kind === "paragraph" && each.role === "heading";
    const isChart = part.kind === "plot" || part.kind === "bars";
    if (!before || isHeading(part) || (isChart && !isHeading(before))) cards.push([]);
    cards.at(-1)?.push(part);
  });
  return (
    <>
      {cards.map((card, index) => (
        <section class="card" key={index}>
          <Parts parts={card} />
        </section>
      ))}
    </>
  );
}

function Placeholder() {
  return (
    <div class="card placeholder" aria-hidden="true">
      <span />
      <span />
      <span />
    </div>
  );
}
