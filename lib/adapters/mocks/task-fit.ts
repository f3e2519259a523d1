import { keywordsOf } from "@/lib/ladder/keywords";
import type { CheckSubject } from "@/lib/payments/ports";

/** Words for one kind of work, so that a task and a purchase need not use the same ones. */
const TOPICS = [
  "research search find look lookup data dataset api query scrape crawl source report analyse analyze market news price",
  "transcribe transcript meeting call recording audio minutes notes caption speech voice interview",
  "host server site website cloud deploy infrastructure compute storage backup domain dns database bandwidth uptime",
  "invoice bill supplier payable",
  "design logo brand illustration image photo graphic artwork",
  "translate translation language localise localize",
  "weather forecast climate",
  "map geocode address route location",
  "mail email newsletter message sms",
  "model train tune inference gpu llm token embedding chatbot dataset",
  "document pdf scan ocr extract digitise digitize contract parse text",
  "write draft edit proofread summarise summarize article blog essay grammar",
  "code software build test repository debug compile deploy monitor log",
  "travel trip flight hotel ticket itinerary train fare",
  "stock finance portfolio exchange currency ticker earnings price",
  "lead prospect customer contact enrich outreach sales crm",
  "campaign advertise advertising ads marketing promote seo",
  "ship shipping parcel postage courier deliver order",
].map(keywordsOf);

const SAYS_NOTHING = keywordsOf("payment purchase new monthly weekly daily service plan project team work need use");

function topicsOf(words: Set<string>): Set<number> {
  return new Set(TOPICS.flatMap((topic, index) => ([...words].some((word) => topic.has(word)) ? [index] : [])));
}

/** From 0 to 1: how much of the purchase's description the task accounts for, by shared words or a shared topic. */
export function taskFit({ task, category, purpose, payeeName }: CheckSubject): number {
  const wanted = keywordsOf(task);
  const bought = keywordsOf(`${category} ${purpose} ${payeeName}`);
  const sharedWords = [...bought].filter((word) => wanted.has(word) && !SAYS_NOTHING.has(word)).length;
  const wantedTopics = topicsOf(wanted);
  const sharedTopics = [...topicsOf(keywordsOf(`${category} ${purpose}`))].filter((topic) =>
    wantedTopics.has(topic),
  ).length;
  return Math.round((1 - 0.5 ** (sharedWords + sharedTopics)) * 100) / 100;
}
