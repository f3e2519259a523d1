"use client";

import { type ReactNode, useRef, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { postForResponse } from "./post";

export function AddMessage({ path }: { path: string }): ReactNode {
  const { run, pending, error } = useAction();
  const [from, setFrom] = useState("");
  const [text, setText] = useState("");
  const picker = useRef<HTMLInputElement>(null);

  async function paste(): Promise<void> {
    if (!(await run(() => callApi("POST", path, { from, text })))) return;
    setFrom("");
    setText("");
  }

  async function upload(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (file) await run(() => postForResponse(`${path}/eml`, file));
    input.value = "";
  }

  return (
    <div className="space-y-3 print:hidden">
      <Field label="Sender's address (optional)">
        <Input value={from} onChange={(event) => setFrom(event.target.value)} inputMode="email" autoComplete="off" />
      </Field>
      <Field label="Supplier's message">
        <Textarea rows={3} value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="flex flex-wrap gap-2">
        <Button pending={pending} disabled={text.trim() === ""} onClick={paste}>
          Add to inbox
        </Button>
        <Button variant="ghost" disabled={pending} onClick={() => picker.current?.click()}>
          Upload an .eml
        </Button>
        <input
          ref={picker}
          type="file"
          accept=".eml,message/rfc822"
          hidden
          onChange={(event) => upload(event.target)}
        />
      </div>
    </div>
  );
}
