import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { queryClient } from "../../api/reads";
import type { RecordField } from "../../api/schema";
import { currentSample } from "../sample";
import { longestAssisted, type Settings, settings } from "../settings";
import { read } from "../syntax";
import { fetchRecordFunctions } from "../vocabulary";
import { type CodeSpot, codeSpotAt, fieldsAt } from "./spots";
import { type Language, sqlKeywords } from "./tokens";
import { canTry, trialOf } from "./trial";

const operations = ["shift", "default", "remove", "cardinality", "sort", "modify-overwrite", "modify-default", "modify-define"];
const [fields, keywords, functions] = ["Fields", "Keywords", "Functions"].map((name, rank) => ({ name, rank }));

async function sampleFields(field: Settings): Promise<RecordField[]> {
  const sample = canTry(field) ? await currentSample(field) : undefined;
  return (sample && (await queryClient.fetchQuery(trialOf(field, sample, ""))).schema?.fields) || [];
}

/** A field's name as a language spells it. Within quotes, that is only its escapes. */
function spelled(name: string, language: Language, open: string | undefined): string {
  const quote = open ?? (language === "sql" ? '"' : "'");
  const escaped =
    language === "jolt" ? JSON.stringify(name).slice(1, -1) : name.replaceAll(quote, (language === "sql" ? quote : "\\") + quote);
  const plain = /^[a-z_]\w*$/i.test(name) && !(language === "sql" && sqlKeywords.has(name.toUpperCase()));
  return open || plain ? escaped : quote + escaped + quote;
}

async function wordsFor({ words }: CodeSpot, language: Language): Promise<Completion[]> {
  if (!words) return [];
  if (words === "operations" || words === "step")
    return (words === "step" ? ["operation", "spec"] : operations).map((label) => ({ label }));
  const known = (await fetchRecordFunctions())[language === "recordpath" ? "recordPath" : language];
  const calls = known.map(({ name, parameters }) => ({
    label: name,
    detail: parameters && `(${parameters})`,
    section: functions,
    // Jolt's need no brackets, and SQL's for the present time take none.
    apply: language === "jolt" || /^(CURRENT_|LOCALTIME|PI$)/.test(name) ? name : `${name}(`,
  }));
  if (words === "functions") return calls;
  const plain = ["FLOWFILE", ...sqlKeywords].map((label) => ({ label, section: keywords }));
  return [...plain, ...calls.filter(({ label }) => !sqlKeywords.has(label))];
}

export async function completeCode({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const field = state.facet(settings);
  if (!field.code || state.readOnly || state.doc.length > longestAssisted) return null;
  const [{ language }, before, expressions] = [field.code, state.sliceDoc(0, pos), field.scope !== "none"];
  const spot = read(before, expressions).open.length === 0 ? codeSpotAt(before, language, expressions) : undefined;
  if (!spot) return null;
  const typed = before.slice(spot.from).toLowerCase();
  if (!explicit && typed === "" && !spot.quote && !/[/.]$/.test(before)) return null;

  // Completion is an extra. If the server is away or refuses, the result line says so.
  const [all, words] = await Promise.all([
    spot.fields ? sampleFields(field).catch(() => []) : [],
    wordsFor(spot, language).catch(() => []),
  ]);
  const named = fieldsAt(all, spot.fields ?? []).map(({ name, type }) => ({
    label: name,
    detail: type,
    section: fields,
    apply: spelled(name, language, spot.quote),
  }));
  const closer =
    spot.quote && spot.words !== "functions" && !state.sliceDoc(pos, pos + 1).startsWith(spot.quote) ? spot.quote : "";
  const options = [...named, ...words]
    .filter(({ label }) => label.toLowerCase().startsWith(typed))
    .map((option) => ({ ...option, apply: `${option.apply ?? option.label}${closer}` }));
  // After a whole word, Enter must start a line or apply the form.
  const whole = !explicit && options.some(({ apply }) => apply.toLowerCase() === typed);
  return whole ? null : { from: spot.from, options };
}
