processor: SplitExcel
varies: [content]

tests:
  - name: makes a workbook of each sheet
    in: {file: orders.xlsx, attributes: {filename: orders.2027.xlsx}}
    out:
      original: {file: orders.xlsx, attributes: {fragment.count: null}}
      split:
        - attributes: {filename: orders.2027-0.xlsx, sheetname: North, total.rows: "3", fragment.index: "0", fragment.count: "2", segment.original.filename: orders.2027.xlsx}
        - attributes: {filename: orders.2027-1.xlsx, sheetname: South, total.rows: "2", fragment.index: "1"}

  - name: makes a workbook of the only sheet of XLS
    properties: {Input File Type: XLS}
    in: {file: formulas.xls, attributes: {filename: a.xls}}
    out:
      original: {file: formulas.xls}
      split: {attributes: {filename: a-0.xls, sheetname: Formulas, total.rows: "2", fragment.count: "1"}}

  - name: splits XLS with a password
    differs: NiFi throws for sheets that share a style, and leaves the FlowFile queued.
    properties: {Input File Type: XLS, Protection Type: PASSWORD, Password: sésame}
    in: {file: locked-cryptoapi.xls, attributes: {filename: orders}}
    out:
      original: {file: locked-cryptoapi.xls}
      split:
        - attributes: {filename: orders-0, sheetname: North, total.rows: "3"}
        - attributes: {filename: orders-1, sheetname: South, total.rows: "2"}

  - name: fails for what is no workbook
    in: "a,b\n1,2\n"
    out: {failure: "a,b\n1,2\n"}
