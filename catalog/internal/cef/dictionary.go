package cef

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"

	"runnel.example/runnel/record"
)

// HeaderNames are the names of the version and of the rest of the header.
var HeaderNames = [...]string{"version", "deviceVendor", "deviceProduct", "deviceVersion", "deviceEventClassId", "name", "severity"}

// Form is what the format's dictionary says that the value of a key is.
type Form uint8

// The forms. Custom is that of a key which the dictionary lacks.
const (
	Custom Form = iota
	Text
	Int
	Long
	Float
	Double
	Time
	Address
	MAC
)

// FormOf looks a key up.
func FormOf(key string) Form { return dictionary()[key] }

var dictionary = sync.OnceValue(func() map[string]Form {
	forms := map[string]Form{}
	// add makes a key of each stem with each ending.
	add := func(form Form, stems string, endings ...string) {
		if endings == nil {
			endings = []string{""}
		}
		for stem := range strings.FieldsSeq(stems) {
			for _, ending := range endings {
				forms[stem+ending] = form
			}
		}
	}
	// The free fields of each form have labels.
	for stems, form := range map[string]Form{
		"cs1 cs2 cs3 cs4 cs5 cs6 flexString1 flexString2": Text, "cn1 cn2 cn3 flexNumber1 flexNumber2": Long,
		"cfp1 cfp2 cfp3 cfp4": Float, "c6a1 c6a2 c6a3 c6a4": Address, "deviceCustomDate1 deviceCustomDate2 flexDate1": Time,
	} {
		add(form, stems)
		add(Text, stems, "Label")
	}
	// The event
	add(Text, "act app cat externalId msg outcome proto rawEvent reason")
	add(Text, "request", "", "ClientApplication", "Context", "Cookies", "Method")
	add(Text, "customer", "ExternalID", "URI")
	add(Int, "cnt in out type")
	add(Long, "eventId")
	add(Time, "start end rt art")
	// Its source and destination
	add(Text, "s d", "host", "ntdom", "priv", "proc", "uid", "user")
	add(Int, "s d", "pid", "pt")
	add(Double, "s d", "lat", "long")
	add(Text, "source destination", "ServiceName")
	add(Int, "sourceTranslatedPort")
	add(Text, "destinationTranslatedPort") // as in the schemas that NiFi infers
	// Those, and the device and the agent that report it
	add(Address, "src dst dvc agt")
	add(MAC, "s d dvc a", "mac")
	add(Address, "source destination device agent", "TranslatedAddress")
	add(Text, "source destination device agent", "DnsDomain", "TranslatedZoneExternalID", "TranslatedZoneURI", "ZoneExternalID", "ZoneURI")
	add(Text, "device", "ExternalId", "Facility", "InboundInterface", "NtDomain", "OutboundInterface", "ProcessName")
	add(Text, "dvchost dtz ahost aid at atz av agentNtDomain")
	add(Int, "deviceDirection dvcpid")
	// Files
	add(Text, "file oldFile", "Hash", "Id", "Path", "Permission", "Type")
	add(Time, "file oldFile", "CreateTime", "ModificationTime")
	add(Text, "fname oldFileName")
	add(Int, "fsize oldFileSize")
	return forms
})

// Kind returns the kind that the dictionary gives values of the form.
func (f Form) Kind() record.Kind {
	return [...]record.Kind{
		Custom: record.KindString, Text: record.KindString, Int: record.KindInt, Long: record.KindLong, Float: record.KindFloat,
		Double: record.KindDouble, Time: record.KindTimestamp, Address: record.KindString, MAC: record.KindString,
	}[f]
}

// ErrEmpty is for an empty value of a form other than text.
var ErrEmpty = errors.New("it is empty")

// Value reads text of the form. A number that an int or a float cannot hold comes as a long or a double.
func (f Form) Value(text string, locale *Locale) (record.Value, error) {
	if f == Custom || f == Text {
		return record.String(text), nil
	}
	if text = strings.TrimSpace(text); text == "" {
		return record.Null(), ErrEmpty
	}
	var v record.Value
	var wanted string
	switch f {
	case Int, Long:
		v, wanted = integer(text, f == Int), "a whole number"
	case Float, Double:
		v, wanted = fraction(text, f == Float), "a number"
	case Time:
		v, wanted = locale.time(text), "milliseconds since 1970 or a time such as Jan 02 2006 15:04:05, with the month as in DateTime Locale"
	case Address:
		v, wanted = address(text), "an IP address"
	default:
		v, wanted = hardwareAddress(text), "a MAC address"
	}
	if v.IsNull() {
		return v, fmt.Errorf("%.60q is not %s", text, wanted)
	}
	return v, nil
}

func integer(text string, short bool) record.Value {
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return record.Null()
	case short && n == int64(int32(n)):
		return record.Int(int32(n))
	}
	return record.Long(n)
}

func fraction(text string, short bool) record.Value {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return record.Null()
	}
	if short {
		var room [32]byte
		if back, _ := strconv.ParseFloat(string(strconv.AppendFloat(room[:0], f, 'g', -1, 32)), 64); back == f {
			return record.Float(float32(f))
		}
	}
	return record.Double(f)
}

// address writes one of IPv6 in full, as Java does, so that each has one spelling.
func address(text string) record.Value {
	a, err := netip.ParseAddr(text)
	switch {
	case err != nil:
		return record.Null()
	case a.Is4():
		return record.String(text)
	case a.Is4In6():
		return record.String(a.Unmap().String())
	}
	bytes, full := a.As16(), make([]byte, 0, 64)
	for i := 0; i < len(bytes); i += 2 {
		full = append(strconv.AppendUint(full, uint64(bytes[i])<<8|uint64(bytes[i+1]), 16), ':')
	}
	if full = full[:len(full)-1]; a.Zone() != "" {
		full = append(append(full, '%'), a.Zone()...)
	}
	return record.String(string(full))
}

func hardwareAddress(text string) record.Value {
	usual := len(text) == len("00:00:00:00:00:00")
	for i := 0; usual && i < len(text); i++ {
		if c := text[i]; i%3 == 2 {
			usual = c == ':'
		} else {
			usual = c-'0' <= 9 || c-'a' <= 5
		}
	}
	if usual {
		return record.String(text)
	}
	mac, err := net.ParseMAC(text)
	if err != nil {
		return record.Null()
	}
	return record.String(mac.String())
}
