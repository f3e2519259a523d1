"use client";

import { Form } from "@/components/form";
import { enrolAt, PasskeyName } from "@/components/passkeys/add-passkey";
import type { ReactNode } from "react";

export function JoinForm({ invitation }: { invitation: string }): ReactNode {
  return (
    <Form submit="Create my passkey" send={enrolAt("/api/join", invitation)} done={() => ({ load: "/" })}>
      <PasskeyName label="Name of this device" />
    </Form>
  );
}
