package excel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel.example/runnel/catalog/excel/internal/compound"
	"runnel.example/runnel/catalog/excel/internal/crypt"
	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/catalog/excel/internal/xls"
	"runnel.example/runnel/catalog/excel/internal/xlsx"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

var (
	typeXLS     = component.Choice{Value: "XLS", Doc: "The binary format of Excel 97 to 2003."}
	typeXLSX    = component.Choice{Value: "XLSX", Doc: "The format of Excel 2007 and later, XLSM included."}
	unprotected = component.Choice{Value: "UNPROTECTED", Label: "Unprotected"}
	protected   = component.Choice{Value: "PASSWORD", Label: "Password Protected"}
)

// opener is the properties that say how to open a workbook.
type opener struct {
	spec               *component.Spec
	fileType, password *component.Property[string]
}

func (o *opener) declareFileType() {
	o.fileType = component.Prop(o.spec, "Input File Type", component.Choices(typeXLS, typeXLSX), "The format of the workbooks.").Default(typeXLSX.Value)
}

func (o *opener) declareProtection() {
	protection := component.Prop(o.spec, "Protection Type", component.Choices(unprotected, protected), "Whether the workbooks need a password to be opened.").
		Default(unprotected.Value)
	o.password = component.Prop(o.spec, "Password", component.NonEmpty, "The password. A workbook that needs none is read too.").
		Sensitive().When(protection, protected.Value)
}

// workbook is an open one, with its content.
type workbook struct {
	grid.Workbook
	content *recordio.Watched
}

// blame returns an error that arose in reading, as bad input unless it has another cause.
func (w *workbook) blame(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, ofScratch := errors.AsType[*grid.ScratchError](err); ofScratch {
		return component.Retry(err)
	}
	return w.content.Blame(0, err)
}

func (o *opener) open(ctx context.Context, in record.Input) (*workbook, error) {
	w := &workbook{content: &recordio.Watched{Content: in.Open()}}
	// The section keeps an offset that a damaged file gives from reaching the content.
	content := io.NewSectionReader(w.content, 0, in.Size())
	var err error
	w.Workbook, err = o.openWith(ctx, content, cmp.Or(o.password.Get(), crypt.DefaultPassword))
	if errors.Is(err, crypt.ErrPassword) {
		if !o.password.IsSet() {
			err = errors.New("the workbook needs a password; set Protection Type and Password")
		} else if w.Workbook, err = o.openWith(ctx, content, crypt.DefaultPassword); errors.Is(err, crypt.ErrPassword) {
			err = errors.New("the workbook does not open with the value of Password")
		}
	}
	if err != nil {
		return nil, w.blame(ctx, err)
	}
	return w, nil
}

func (o *opener) openWith(ctx context.Context, content *io.SectionReader, password string) (grid.Workbook, error) {
	var start [len(compound.Signature)]byte
	n, _ := content.ReadAt(start[:], 0) // a failure is watched for
	switch start := string(start[:n]); {
	case start == compound.Signature:
		return o.openCompound(ctx, content, password)
	case strings.HasPrefix(start, "PK"):
		if err := o.expect(typeXLSX); err != nil {
			return nil, err
		}
		return xlsx.Open(ctx, content, content.Size(), o.spec.ScratchDir())
	case start == "":
		return nil, errors.New("the content is empty")
	}
	return nil, errors.New("the content is neither an XLSX nor an XLS workbook; CSV, HTML and XML are often saved under those names")
}

func (o *opener) expect(actual component.Choice) error {
	if o.fileType.Get() != actual.Value {
		return fmt.Errorf("the content is an %s workbook, but %s is %s", actual.Value, o.fileType.Name(), o.fileType.Get())
	}
	return nil
}

func (o *opener) openCompound(ctx context.Context, content *io.SectionReader, password string) (grid.Workbook, error) {
	file, err := compound.Open(content, content.Size())
	if err != nil {
		return nil, err
	}
	if stream, err := file.Stream("Workbook"); !errors.Is(err, compound.ErrNoStream) {
		if err := cmp.Or(err, o.expect(typeXLS)); err != nil {
			return nil, err
		}
		return xls.Open(stream, password, o.spec.ScratchDir())
	}
	if _, err := file.Stream("Book"); err == nil {
		return nil, xls.ErrTooOld
	}
	info, err := file.Stream("EncryptionInfo")
	if errors.Is(err, compound.ErrNoStream) {
		return nil, errors.New("the content is an Office document, but no workbook")
	}
	enciphered, lacking := file.Stream("EncryptedPackage")
	if err := cmp.Or(err, lacking, o.expect(typeXLSX)); err != nil {
		return nil, err
	}
	archive, err := crypt.Package(info, enciphered, password)
	if err != nil {
		return nil, err
	}
	return xlsx.Open(ctx, archive, archive.Size(), o.spec.ScratchDir())
}
