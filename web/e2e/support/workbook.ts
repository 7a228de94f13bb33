import { crc32 } from "node:zlib";

function littleEndian(...fields: [bytes: number, value: number][]): Buffer {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** A ZIP file with no compression. */
function zip(files: Record<string, string>): Buffer {
  let entries = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const shared = littleEndian([2, 20], [4, 0], [4, 0], [4, crc32(data)], [4, data.length], [4, data.length], [4, name.length]);
    const place = littleEndian([6, 0], [4, 0], [4, entries.length]);
    directory = Buffer.concat([directory, Buffer.from("PK\x01\x02\x14\0"), shared, place, name]);
    entries = Buffer.concat([entries, Buffer.from("PK\x03\x04"), shared, name, data]);
  }
  const count = Object.keys(files).length;
  const end = littleEndian([4, 0], [2, count], [2, count], [4, directory.length], [4, entries.length], [2, 0]);
  return Buffer.concat([entries, directory, Buffer.from("PK\x05\x06"), end]);
}

const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

function linksTo(kind: string, targets: string[]): string {
  const links = targets.map((target, at) => `<Relationship Id="r${at}" Type="${relations}/${kind}" Target="${target}"/>`);
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${links.join("")}</Relationships>`;
}

function sheetOf(rows: (string | number)[][]): string {
  const cell = (value: string | number, place: string) =>
    typeof value === "number"
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const lines = rows.map(
    (row, at) => `<row r="${at + 1}">${row.map((value, column) => cell(value, `${"ABCDEFGH"[column]}${at + 1}`)).join("")}</row>`,
  );
  return `<worksheet ${main}><sheetData>${lines.join("")}</sheetData></worksheet>`;
}

/** An Excel file with some sheets, whose text needs no escapes. */
export function workbook(sheets: Record<string, (string | number)[][]>): Buffer {
  const listed = Object.keys(sheets).map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`);
  const paths = listed.map((_, at) => `worksheets/sheet${at + 1}.xml`);
  return zip({
    "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    "_rels/.rels": linksTo("officeDocument", ["xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${relations}"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": linksTo("worksheet", paths),
    ...Object.fromEntries(Object.values(sheets).map((rows, at) => [`xl/${paths[at]}`, sheetOf(rows)])),
  });
}
