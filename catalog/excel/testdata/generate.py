"""Writes the workbooks of this directory. Needs openpyxl, XlsxWriter, xlwt and msoffcrypto-tool.

Encrypt.java writes the other encrypted ones.
"""

from datetime import date, datetime, time, timedelta

import openpyxl
import xlsxwriter
import xlwt
from msoffcrypto.format.ooxml import OOXMLFile
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HEADER = ["id", "item", "price", "paid", "day", "at", "clock"]
ORDERS = {
    "North": [
        HEADER,
        [44700900123, "nut & <bolt>", 1.5, True, date(2027, 1, 31), datetime(2027, 3, 14, 2, 30, 15), time(8, 15)],
        [2, "Grüße 日本", 1999999.99, False, date(1999, 12, 31), datetime(2027, 1, 1, 23, 59, 59), time(23, 59, 1)],
    ],
    "South": [HEADER, [-3, "00731", 0.25, True, date(1904, 1, 2), datetime(1969, 7, 20, 20, 17, 40), time(0, 0, 1)]],
}
CODES = {date: "dd/mm/yyyy", datetime: "yyyy-mm-dd hh:mm:ss", time: "h:mm AM/PM"}


def with_openpyxl(name, sheets, epoch=None, **options):
    book = openpyxl.Workbook(**options)
    book.remove(book.active)
    if epoch:
        book.epoch = epoch
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)


def fill(sheets, add_sheet, make_format):
    for title, rows in sheets.items():
        sheet = add_sheet(title)
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                code = CODES.get(type(value))
                sheet.write(r, c, value, *([make_format(code)] if code else []))


def with_xlsxwriter(name, sheets, **options):
    with xlsxwriter.Workbook(name, options) as book:
        fill(sheets, book.add_worksheet, lambda code: book.add_format({"num_format": code}))


def with_xlwt(name, sheets, from_1904=False):
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    fill(sheets, book.add_sheet, lambda code: xlwt.easyxf(num_format_str=code))
    book.save(name)


with_openpyxl("orders.xlsx", ORDERS)
with_openpyxl("orders-1904.xlsx", ORDERS, epoch=CALENDAR_MAC_1904)
with_openpyxl("orders-iso-dates.xlsx", ORDERS, iso_dates=True)
with_xlsxwriter("orders-xlsxwriter.xlsx", ORDERS)
with_xlsxwriter("orders-inline.xlsx", ORDERS, constant_memory=True)
with_xlwt("orders.xls", ORDERS)
with_xlwt("orders-1904.xls", ORDERS, from_1904=True)
with_xlwt("long-strings.xls", {"Text": [["text"], ["a" * 9000], ["é日" * 5000], ["end"]]})
with_openpyxl("uncalculated.xlsx", {"Sums": [["a", "twice"], [2, "=A2*2"]]})
with open("orders.xlsx", "rb") as plain, open("locked-agile.xlsx", "wb") as locked:
    OOXMLFile(plain).encrypt("sésame", locked)

with xlsxwriter.Workbook("cases.xlsx") as book:
    bold = book.add_format({"bold": True})
    fill(
        {
            "Repeats": [["qty", "item", "qty", None, 2027], [1, "nut", 2, "x", 3]],
            "Late": [["n"]] + [[n] for n in range(10)] + [[7.9]],
            "Mixed": [
                ["n", "when"],
                [1, date(2027, 1, 31)],
                [2.5, datetime(2027, 1, 31, 10, 30)],
                ["n/a", "never"],
                ["007", None],
            ],
            "AB": [["a", "b"], ["a1", "b1"]],
            "BA": [["b", "a"], ["b2", "a2"]],
            "Dates, as text": [["day"], ["31.01.2027"]],
        },
        book.add_worksheet,
        lambda code: book.add_format({"num_format": code}),
    )
    sheet = book.add_worksheet("Titled")
    sheet.merge_range("A1:B1", "Orders in January", bold)
    sheet.write_row("A3", ["item", "qty"], bold)
    sheet.write_row("A4", ["nut", 1])
    sheet.write_blank("A5", None, bold)
    sheet.write_url("A6", "https://example.com/bolt?a=1&b=2", string="bolt")
    sheet.write("B6", 2)
    sheet.write_blank("C6", None, bold)
    sheet = book.add_worksheet("Formulas")
    sheet.write_row("A1", ["number", "text", "truth", "day"])
    sheet.write_formula("A2", "=AB!A9+6", None, 6)
    sheet.write_formula("B2", '="a"&"b"', None, "ab")
    sheet.write_formula("C2", "=1=1", None, True)
    sheet.write_formula("D2", "=DATE(2027,1,31)", book.add_format({"num_format": 14}), 46418)
    sheet = book.add_worksheet("Odd")
    sheet.write_row("A1", ["error", "rich", "escapes", "elapsed"])
    sheet.write_formula("A2", "=1/0", None, "#DIV/0!")
    sheet.write_rich_string("B2", "a ", bold, "bold", " word")
    sheet.write("C2", "a\x01b _x0041_")
    sheet.write("D2", timedelta(hours=36), book.add_format({"num_format": "[h]:mm"}))
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "=Late!$A$2:$A$5"})
    book.add_chartsheet("Chart").set_chart(chart)
    book.add_worksheet("Empty")
