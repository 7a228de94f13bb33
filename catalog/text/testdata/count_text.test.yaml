processor: CountText
anchors:
  - &all {Count Non-Empty Lines: true, Count Words: true, Count Characters: true}

tests:
  - name: counts only lines by default
    in: ["a\r\nb\rc\n\nd", "a\n", ""]
    out:
      success:
        - {content: "a\r\nb\rc\n\nd", attributes: {text.line.count: 5, text.word.count: null, text.character.count: null, text.line.nonempty.count: null}}
        - {attributes: {text.line.count: 1}}
        - {attributes: {text.line.count: 0}}
  - name: counts everything
    properties: *all
    in: "one  twö-3\r\n \t\n\u2003\na\u2003b \u00a0 😀\n"
    out:
      success: {attributes: {text.line.count: 4, text.line.nonempty.count: 2, text.word.count: 5, text.character.count: 21}}
    counters: {Lines Counted: 4, Lines (non-empty) Counted: 2, Words Counted: 5, Characters Counted: 21}
  - name: splits words on symbols
    properties: {Count Lines: false, Count Words: true, Split Words on Symbols: true}
    in: "a-b_c.d e,f --"
    out: {success: {attributes: {text.word.count: 5, text.line.count: null}}}
  - name: UTF-16
    properties: {Character Encoding: UTF-16, Count Characters: true}
    in: {base64: //5hAA0ACgBiAA==}
    out: {success: {attributes: {text.line.count: 2, text.character.count: 2}}}
  - name: does not count a byte order mark
    differs: The mark is a character.
    properties: *all
    in: "\ufeff\nab"
    out: {success: {attributes: {text.line.count: 2, text.line.nonempty.count: 1, text.character.count: 2}}}
  - name: refuses UTF-16 that is read as UTF-8
    differs: Gives wrong counts.
    in: {base64: //5hAA0ACgBiAA==}
    out: {failure: {base64: //5hAA0ACgBiAA==, attributes: {failure.reason: {matches: .*UTF-16.*}}}}
