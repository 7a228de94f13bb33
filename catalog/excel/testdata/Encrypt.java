// Writes the workbooks that generate.py cannot, from its orders.xlsx and orders.xls. Run it with Apache POI on the class path.
import java.io.*;
import org.apache.poi.hssf.record.FilePassRecord;
import org.apache.poi.hssf.record.crypto.Biff8EncryptionKey;
import org.apache.poi.hssf.usermodel.*;
import org.apache.poi.poifs.crypt.*;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;

public class Encrypt {
    public static void main(String[] args) throws Exception {
        try (var book = new HSSFWorkbook()) {
            var sheet = book.createSheet("Formulas");
            var names = sheet.createRow(0);
            var row = sheet.createRow(1);
            String[][] columns = {{"number", "2*3"}, {"text", "\"a\"&\"b\""}, {"truth", "1=1"}, {"error", "1/0"}, {"empty", "\"\""}};
            for (int i = 0; i < columns.length; i++) {
                names.createCell(i).setCellValue(columns[i][0]);
                row.createCell(i).setCellFormula(columns[i][1]);
            }
            HSSFFormulaEvaluator.evaluateAllFormulaCells(book);
            book.write(new File("formulas.xls"));
        }
        try (var file = new POIFSFileSystem(); var out = new FileOutputStream("locked-standard.xlsx")) {
            var encryptor = new EncryptionInfo(EncryptionMode.standard).getEncryptor();
            encryptor.confirmPassword("s\u00e9same");
            try (var in = new FileInputStream("orders.xlsx"); var stream = encryptor.getDataStream(file)) {
                in.transferTo(stream);
            }
            file.writeFilesystem(out);
        }
        lock("locked-rc4.xls", EncryptionMode.binaryRC4, "s\u00e9same");
        lock("locked-cryptoapi.xls", EncryptionMode.cryptoAPI, "s\u00e9same");
        lock("orders-read-only.xls", EncryptionMode.binaryRC4, Decryptor.DEFAULT_PASSWORD);
    }

    static void lock(String name, EncryptionMode mode, String password) throws IOException {
        Biff8EncryptionKey.setCurrentUserPassword(password);
        try (var book = new HSSFWorkbook(new FileInputStream("orders.xls"))) {
            book.getInternalWorkbook().getWorkbookRecordList().add(1, new FilePassRecord(mode));
            book.write(new File(name));
        }
    }
}
