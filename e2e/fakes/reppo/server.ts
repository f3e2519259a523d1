import {
  isWireFault,
  type LoopbackServer,
  type Reply,
  Script,
  serveOnLoopback,
  type WireFault,
} from "@/e2e/fakes/scripted-server";
import { type Evaluation, finish, isOpen, newEvaluation, onTheWire, type Plan, PRICE_CREDITS } from "./evaluations";

/** A number is an HTTP status. On submit, a wire fault strikes after the evaluation was accepted. */
type ReadScene = "answer" | number | WireFault;
export type SubmitScene = ReadScene | "not_queued" | "no_id";

export interface FakeReppo extends LoopbackServer {
  apiKey: string;
  creditToken: string;
  /** Every accepted submission, in order. */
  evaluations: Evaluation[];
  submitAttempts(): number;
  chargedCredits(): number;
  /** How the next evaluations go. */
  play(...plans: (Plan | Plan["ending"])[]): void;
  always(plan: Plan | Plan["ending"]): void;
  onSubmit(...scenes: SubmitScene[]): void;
  onRead(...scenes: ReadScene[]): void;
  /** Ends one evaluation, or all that are open, as planned. */
  finish(id?: string): void;
  reset(credits?: number): void;
}

const SECRETS: Record<string, string> = { agents: "fake-reppo-key-41be", x402: "x402ck_fake9a27" };
const EVALS_PATH = /^\/api\/v1\/(agents|x402)\/evals(?:\/([^/]+))?$/;
const SIGN_UP_CREDITS = 22_000;

const failure = (status: number, error: string): Reply => ({ status, body: { error } });

function isValid({ taskType, input }: Record<string, unknown>): boolean {
  const fits = typeof input === "string" && input !== "" && Buffer.byteLength(input) <= 50_000;
  return fits && ["claim", "response", "action"].includes(String(taskType));
}

/** Reppo's Eval API. Until it is told otherwise, each evaluation ships on its second read. */
export async function startFakeReppo(): Promise<FakeReppo> {
  const plans = new Script<Plan | Plan["ending"]>("ship");
  const [submits, reads] = [new Script<SubmitScene>("answer"), new Script<ReadScene>("answer")];
  const evaluations: Evaluation[] = [];
  let [credits, submitAttempts] = [SIGN_UP_CREDITS, 0];
  const charged = (): number => evaluations.filter(({ status }) => status === "COMPLETED").length * PRICE_CREDITS;
  const reserved = (): number => evaluations.filter(isOpen).length * PRICE_CREDITS;

  function submit(family: string, body: string): Reply | WireFault {
    submitAttempts++;
    const request = JSON.parse(body);
    if (!isValid(request)) return failure(400, "taskType: Required, input: Required");
    if (credits - charged() - reserved() < PRICE_CREDITS) return failure(402, "Not enough credits");
    const scene = submits.next();
    if (typeof scene === "number") return failure(scene, "The request failed");

    const plan = plans.next();
    const evaluation = newEvaluation(family, request.input, typeof plan === "string" ? { ending: plan } : plan);
    evaluations.push(evaluation);
    if (isWireFault(scene)) return scene;
    if (scene === "not_queued") evaluation.status = "FAILED";
    const reply = { ...onTheWire(evaluation), ...(scene === "no_id" && { id: undefined }) };
    return { status: scene === "not_queued" ? 502 : 201, body: reply };
  }

  function read(family: string, id: string): Reply | WireFault {
    const evaluation = evaluations.find((known) => known.id === id && known.family === family);
    if (!evaluation) return failure(404, "Not found");
    const scene = reads.next();
    if (scene !== "answer") return typeof scene === "number" ? failure(scene, "The request failed") : scene;
    if (isOpen(evaluation)) {
      if (++evaluation.reads > (evaluation.plan.reads ?? 1)) finish(evaluation);
      else evaluation.status = "PROCESSING";
    }
    return { status: 200, body: onTheWire(evaluation) };
  }

  const server = await serveOnLoopback(({ method, path, headers, body }) => {
    const asksBalance = method === "GET" && path === "/api/v1/x402/credits";
    const [, family = asksBalance ? "x402" : "", id] = EVALS_PATH.exec(path) ?? [];
    if (!family) return { status: 404, body: "<html>This page could not be found.</html>" };
    if (headers.authorization !== `Bearer ${SECRETS[family]}`) return failure(401, "Unauthorized");
    if (asksBalance)
      return { status: 200, body: { walletAddress: `0x${"a".repeat(40)}`, balance: credits - charged() } };
    if (method === "GET" && id) return read(family, decodeURIComponent(id));
    return method === "POST" && !id ? submit(family, body) : failure(405, "Method not allowed");
  });

  return {
    ...server,
    apiKey: SECRETS.agents!,
    creditToken: SECRETS.x402!,
    evaluations,
    submitAttempts: () => submitAttempts,
    chargedCredits: charged,
    play: plans.play,
    always: plans.always,
    onSubmit: submits.play,
    onRead: reads.play,
    finish: (id) => evaluations.filter((known) => isOpen(known) && (!id || known.id === id)).forEach(finish),
    reset(balance = SIGN_UP_CREDITS) {
      [plans, submits, reads].forEach((script) => script.reset());
      [credits, submitAttempts, evaluations.length] = [balance, 0, 0];
    },
  };
}
