// Package packing has the processors that merge, unpack and compress content.
package packing

import (
	"strconv"

	"runnel.example/runnel/component"
)

// All lists the family's types.
var All = []*component.Type{CompressContent, MergeContent, ModifyCompression, PackageFlowFile, UnpackContent}

const (
	filenameAttr = "filename"
	mimeTypeAttr = "mime.type"
)

var compressionLevels = component.Convert(component.OneOf("0", "1", "2", "3", "4", "5", "6", "7", "8", "9"), strconv.Atoi)
