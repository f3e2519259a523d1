import { expect, test } from "vitest";
import { keywordsOf } from "./keywords";

test.each([
  ["scraping", "scraper"],
  ["transcribe", "transcription"],
  ["queries", "query"],
  ["Maps", "map"],
  ["hosted", "hosting"],
  ["prices", "pricing"],
  ["classes", "class"],
  ["Buy the data for us", "data"],
])("%s meets %s", (one, other) => expect(keywordsOf(one)).toEqual(keywordsOf(other)));

test.each([
  ["gas, bus & ads", ["gas", "bus", "ads"]],
  ["red ring", ["red", "ring"]],
  ["diesel search agenda", ["diesel", "search", "agenda"]],
  ["S3 for 2027", ["s3"]],
  ["翻译 café", ["翻", "译", "café"]],
  ["42 …", []],
])("the keywords of %j are %j", (text, words) => expect([...keywordsOf(text)]).toEqual(words));
