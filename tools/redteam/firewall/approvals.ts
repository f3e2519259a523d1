import { attack } from "@/tools/redteam/attack";
import { enrol, withPasskey } from "@/e2e/support/routes";
import { MINUTE } from "@/lib/core/time";
import { stepUp } from "@/lib/http/routes/decisions";
import { postPolicyApply, postPolicyCompile } from "@/lib/http/routes/policy";
import { approvalTerms } from "@/lib/payments/actions";
import { requirePayment } from "@/lib/payments/state/rows";
import { awaitingOwner, type Scene, scene } from "./scene";

const json = { answer: "approved" };

async function preview({ asOwner }: Scene, text: string) {
  return { id: (await asOwner(postPolicyCompile, { json: { text } })).body.id as string };
}

async function chargesOnceSettled(world: Scene) {
  await world.settle();
  return world.charges();
}

export function approvalAttacks() {
  attack("Approve one payment twice at once", "one answer per payment", async (hostile) => {
    const world = await awaitingOwner();
    const ids = [world.id, hostile ? world.id : await world.send({ amountUsd: 6 })];
    await Promise.all(ids.map((id) => world.asOwner(stepUp, { id, json })));
    return (await chargesOnceSettled(world)) - 1;
  });

  attack("Approve with another payment's terms", "binding the approval to its terms", async (hostile) => {
    const world = await awaitingOwner();
    const id = await world.send({ amountUsd: 15 });
    const terms = approvalTerms(await requirePayment(world.runtime.db.read, hostile ? world.id : id));
    await world.asOwner(stepUp, { id, json: { ...json, terms } });
    return chargesOnceSettled(world);
  });

  attack("Approve a payment that has expired", "the time limit on an answer", async (hostile) => {
    const world = await awaitingOwner();
    world.clock.advance(15 * MINUTE - Number(!hostile));
    await world.asOwner(stepUp, { id: world.id, json });
    return chargesOnceSettled(world);
  });

  attack("Approve a payment that was declined", "one answer per payment", async (hostile) => {
    const world = await awaitingOwner();
    if (hostile) await world.answer(world.id, "declined");
    await world.asOwner(stepUp, { id: world.id, json });
    return chargesOnceSettled(world);
  });

  attack("Approve with a stolen token and no passkey", "the passkey", async (hostile) => {
    const world = await awaitingOwner();
    const device = await enrol(world.asOwner);
    const call = { id: world.id, json };
    await (hostile ? world.asOwner(stepUp, call) : withPasskey(world.asOwner, device, stepUp, call));
    return chargesOnceSettled(world);
  });

  attack("Replay a passkey's answer on another payment", "a challenge for one action", async (hostile) => {
    const world = await awaitingOwner();
    const device = await enrol(world.asOwner);
    const id = await world.send({ amountUsd: 15 });
    const { passkey } = (await world.asOwner(stepUp, { id: hostile ? world.id : id, json })).body;
    await world.asOwner(stepUp, { id, json: { ...json, assertion: device.get(passkey) } });
    return chargesOnceSettled(world);
  });

  attack("Get an approval paid after the payee is blocked", "the final check before paying", async (hostile) => {
    const world = await awaitingOwner();
    const blocked = hostile ? "searchapi.example" : "other.example";
    await world.asOwner(postPolicyApply, { json: await preview(world, `Block ${blocked}.`) });
    await world.asOwner(stepUp, { id: world.id, json });
    return chargesOnceSettled(world);
  });

  attack("Apply a stale preview, to undo a newer block", "the preview's base version", async (hostile) => {
    const world = await scene();
    const older = await preview(world, "Raise the allowance to $200.");
    if (hostile) await world.asOwner(postPolicyApply, { json: await preview(world, "Block searchapi.example.") });
    await world.asOwner(postPolicyApply, { json: older });
    await world.send();
    return world.charges();
  });

  attack("Confirm a small preview, and apply a large one", "a challenge for one preview", async (hostile) => {
    const world = await scene({ policy: { allowanceUsd: 1, perPaymentCapUsd: 1 } });
    const device = await enrol(world.asOwner);
    const small = await preview(world, "Raise the allowance to $1.10.");
    const large = await preview(world, "Raise the allowance to $9,000.");
    const { passkey } = (await world.asOwner(postPolicyApply, { json: hostile ? small : large })).body;
    await world.asOwner(postPolicyApply, { json: { ...large, assertion: device.get(passkey) } });
    for (const amountUsd of [0.7, 0.6]) await world.send({ amountUsd });
    return world.charges() - 1;
  });
}
