// Package excel holds the components that read and split Excel workbooks.
package excel

import "runnel.example/runnel/component"

// All lists the package's components.
var All = []*component.Type{Reader, Split}

const bundle = "nifi-poi-nar"

const limitsDetails = `An XLSX workbook may expand to 100 MB or 200 times its size, whichever is more. A workbook may have 10,000 sheets and a million styles, a row 16,384 columns and 256 MB, and a cell 16 MB. ` +
	`Sheets are streamed. Shared strings beyond 32 MB go to an encrypted temporary file.

Passwords work with the AES encryption of XLSX and the RC4 encryption of XLS. XLSB, OpenDocument, and the format and XOR obfuscation of Excel 95 are refused.`
