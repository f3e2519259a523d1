"use client";

import type { Standing } from "@/lib/payouts/views/standing";
import type { Outcome } from "@/components/actions/use-action";

export function sayStanding({ standing }: { standing: Standing }): Outcome {
  return standing;
}

export function sayDemoLoaded({ alreadyLoaded }: { alreadyLoaded: boolean }): Outcome {
  return alreadyLoaded
    ? { message: "The demo incidents were already here. Nothing changed.", tone: "neutral" }
    : { message: "Demo incidents loaded" };
}
