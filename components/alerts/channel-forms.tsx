"use client";

import { BellRing, Mail } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton, DeleteButton, callApi, type Outcome } from "@/components/actions";
import { Checkbox, Field, FormButton, type Problems } from "@/components/form";
import { type Topic, TOPIC_NAMES, TOPICS } from "@/lib/alerts/topics";
import type { ChannelView } from "@/lib/alerts/view";

const PATH = "/api/alert-channels";
const ADDED = "Added. Press Test to see one arrive.";

interface Values {
  wants: Record<Topic, boolean>;
}

const ticked = (topics: readonly Topic[]): object => ({
  wants: Object.fromEntries(topics.map((topic) => [topic, true])),
});
const withTopics = ({ wants, ...rest }: Values): object => ({
  ...rest,
  topics: TOPIC_NAMES.filter((topic) => wants[topic]),
});
const needsATopic = ({ wants }: Values): Problems =>
  Object.values(wants).includes(true) ? {} : { "": "Tick at least one." };

function TopicBoxes(): ReactNode {
  return (
    <fieldset className="space-y-1">
      <legend className="mb-1 text-small font-medium">Tell me about</legend>
      {TOPIC_NAMES.map((topic) => (
        <Checkbox key={topic} name={`wants.${topic}`} label={TOPICS[topic]} />
      ))}
    </fieldset>
  );
}

export function AddEmail(): ReactNode {
  return (
    <FormButton
      label="Add email"
      icon={<Mail aria-hidden />}
      size="sm"
      title="Get alerts by email"
      submit="Add"
      path={PATH}
      body={{ type: "email" }}
      initial={ticked(TOPIC_NAMES)}
      check={needsATopic}
      toBody={withTopics}
      done={ADDED}
    >
      <Field name="address" label="Email address" type="email" autoComplete="email" required />
      <TopicBoxes />
    </FormButton>
  );
}

/** Asks the browser for a push subscription, or throws what the person can do about its refusal. */
async function subscribeToPush(applicationServerKey: string): Promise<PushSubscriptionJSON> {
  if (!isSecureContext) throw new Error("Browsers send notifications only to https addresses and to localhost.");
  if (!("PushManager" in window)) {
    throw new Error(
      "This browser has no notifications. On an iPhone, add Tripwire to the Home Screen and open it there.",
    );
  }
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("Notifications are blocked for this site. Allow them in the browser's settings, and try again.");
  }
  await navigator.serviceWorker.register("/sw.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }).catch(() => {
    throw new Error("The browser could not reach its push service. Check the connection, and try again.");
  });
  return subscription.toJSON();
}

export function AddDevice({ publicKey }: { publicKey: string }): ReactNode {
  const send = async (values: Values): Promise<unknown> =>
    callApi({ path: PATH, body: { ...withTopics(values), type: "push", address: await subscribeToPush(publicKey) } });
  return (
    <FormButton
      label="Notify this device"
      icon={<BellRing aria-hidden />}
      size="sm"
      about="A tap on a notification opens the payment. It never approves one."
      submit="Turn on"
      initial={{ ...ticked(TOPIC_NAMES), label: "My device" }}
      check={needsATopic}
      send={send}
      done={ADDED}
    >
      <Field name="label" label="Name of this device" maxLength={60} required />
      <TopicBoxes />
    </FormButton>
  );
}

function tested({ error }: ChannelView): Outcome {
  return error ? { message: `Not sent. ${error}`, tone: "bad" } : { message: "Sent. Check that it arrived." };
}

export function ChannelActions({ channel: { id, label, topics, personId } }: { channel: ChannelView }): ReactNode {
  const path = `${PATH}/${id}`;
  const confirm = {
    title: `Stop alerts to ${label}?`,
    description: "It can be added again at any time.",
    action: "Remove",
  };
  return (
    <div className="flex flex-wrap gap-2">
      <ActionButton label="Test" name={`Test ${label}`} size="sm" path={`${path}/test`} done={tested} />
      {personId && (
        <>
          <FormButton
            label="Choose"
            name={`Choose alerts for ${label}`}
            size="sm"
            submit="Save"
            method="PATCH"
            path={path}
            initial={ticked(topics)}
            check={needsATopic}
            toBody={withTopics}
            done="Saved."
          >
            <TopicBoxes />
          </FormButton>
          <DeleteButton label="Remove" name={`Remove ${label}`} path={path} confirm={confirm} done="Removed." />
        </>
      )}
    </div>
  );
}
