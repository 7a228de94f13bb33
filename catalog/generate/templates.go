package generate

import (
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

var templateChoices = []component.Choice{
	{Value: "PERSON", Label: "Person", Doc: "Names, contacts and a nested address."},
	{Value: "ORDER", Label: "Order", Doc: "A customer, a price and an array of items."},
	{Value: "EVENT", Label: "Event", Doc: "Times, keywords and a map."},
	{Value: "SENSOR", Label: "Sensor", Doc: "Measurements and a place."},
	{Value: "PRODUCT", Label: "Product", Doc: "A price, a stock level and dimensions."},
	{Value: "STOCK_TRADE", Label: "Stock Trade", Doc: "Exact prices and a quantity."},
	{Value: "COMPLETE_EXAMPLE", Label: "Complete Example", Doc: "A field of every type."},
}

// template returns one of templateChoices, with NiFi's fields and types. Each value is drawn by itself, so a total is no sum.
func template(name string, nullable bool) maker {
	rec := func(fields ...field) maker { return recordOf(nullable, fields...) }
	count := func(low, high int64) maker { return whole(record.KindInt, low, high) }
	date, clock, instant := moment(record.KindDate, -year, 0), moment(record.KindTime, -day, 0), moment(record.KindTimestamp, -30*day, 0)
	recent, keywords := moment(record.KindTimestamp, -time.Hour, 0), arrayOf(1, 3, buzzword)
	address := []field{{"streetAddress", street}, {"addressLocality", city}, {"addressRegion", state}, {"postalCode", zip}, {"addressCountry", country}}
	labels := mapOf(field{"version", version}, field{"environment", oneOf("dev", "staging", "prod")},
		field{"region", oneOf("eu-west-1", "us-east-1", "ap-south-1")}, field{"correlationId", text((*faker).UUID)})
	price, quote := decimal(10, 2, 500, 200_000), decimal(12, 4, 100_000, 30_000_000)
	return rec(map[string][]field{
		"PERSON": {
			{"identifier", id}, {"givenName", firstName}, {"familyName", lastName}, {"email", email}, {"telephone", phone},
			{"birthDate", birthday}, {"age", count(18, 65)}, {"active", boolean}, {"address", rec(address...)},
		},
		"ORDER": {
			{"orderNumber", id}, {"customer", id}, {"customerName", fullName}, {"customerEmail", email},
			{"orderDate", date}, {"orderTime", clock}, {"orderDelivery", instant}, {"totalPrice", price}, {"priceCurrency", currency},
			{"orderStatus", oneOf("OrderProcessing", "OrderPaymentDue", "OrderInTransit", "OrderDelivered", "OrderReturned", "OrderCancelled")},
			{"isGift", boolean}, {"itemCount", count(1, 4)},
			{"orderedItem", arrayOf(1, 4, rec(field{"identifier", pattern("PRD-########")}, field{"name", product},
				field{"orderQuantity", count(1, 9)}, field{"price", double(5, 500, 2)}))},
		},
		"EVENT": {
			{"identifier", id}, {"additionalType", oneOf("CONCERT", "COURSE", "FESTIVAL", "MEETING")},
			{"startDate", moment(record.KindDate, -30*day, -day)}, {"startTime", clock}, {"endDate", recent}, {"organizer", company},
			{"eventStatus", oneOf("EventScheduled", "EventPostponed", "EventRescheduled", "EventCancelled")}, {"description", sentence},
			{"isAccessibleForFree", boolean}, {"attendeeCount", count(0, 500)}, {"duration", whole(record.KindLong, 1, 10_000)},
			{"keywords", keywords}, {"additionalProperty", labels},
		},
		"SENSOR": {
			{"identifier", hexDigits(12)}, {"additionalType", oneOf("indoor", "outdoor", "mobile")}, {"manufacturer", company}, {"dateCreated", recent},
			{"temperature", double(-20, 45, 2)}, {"humidity", double(0, 100, 2)}, {"pressure", double(980, 1050, 2)},
			{"batteryLevel", count(0, 100)}, {"signalStrength", count(-100, -30)}, {"isActive", boolean},
			{"geo", rec(field{"latitude", latitude}, field{"longitude", longitude}, field{"elevation", double(0, 3000, 2)})},
		},
		"PRODUCT": {
			{"identifier", id}, {"sku", pattern("SKU-########")}, {"name", product}, {"description", paragraph},
			{"category", text((*faker).ProductCategory)}, {"brand", company}, {"price", price}, {"priceCurrency", currency},
			{"availability", boolean}, {"inventoryLevel", count(0, 500)}, {"ratingValue", double(1, 5, 1)}, {"reviewCount", count(0, 5000)},
			{"dateCreated", date}, {"dateModified", instant}, {"keywords", keywords},
			{"additionalProperty", rec(field{"depth", double(1, 100, 2)}, field{"width", double(1, 100, 2)},
				field{"height", double(1, 100, 2)}, field{"weight", double(1, 50, 2)})},
		},
		"STOCK_TRADE": {
			{"identifier", id}, {"tickerSymbol", ticker}, {"name", company}, {"exchange", exchange}, {"actionType", oneOf("BuyAction", "SellAction")},
			{"dateCreated", recent}, {"price", quote}, {"orderQuantity", whole(record.KindLong, 1, 10_000)},
			{"totalPrice", decimal(16, 2, 1000, 3_000_000_000)}, {"priceCurrency", currency},
			{"bidPrice", quote}, {"askPrice", quote}, {"highPrice", quote}, {"lowPrice", quote},
			{"marketCap", whole(record.KindLong, 1e9, 3e12)}, {"isSettled", boolean},
		},
		"COMPLETE_EXAMPLE": {
			{"identifier", id}, {"isActive", boolean}, {"score", count(0, 100)}, {"count", whole(record.KindLong, 0, 1e9)},
			{"ratingValue", double(0, 5, 2)}, {"price", float}, {"balance", decimal(12, 2, -1_000_000, 10_000_000)}, {"initial", letter},
			{"flags", whole(record.KindByte, 0, 127)}, {"position", whole(record.KindShort, 1, 1000)},
			{"dateCreated", date}, {"lastLogin", clock}, {"dateModified", instant},
			{"keywords", keywords}, {"scores", arrayOf(1, 5, count(0, 100))}, {"additionalProperty", labels},
			{"person", rec(field{"givenName", firstName}, field{"familyName", lastName}, field{"email", email}, field{"age", count(18, 80)}, field{"verified", boolean},
				field{"address", rec(append(address, field{"geo", rec(field{"latitude", latitude}, field{"longitude", longitude})})...)})},
			{"orderedItem", arrayOf(1, 3, rec(field{"orderNumber", pattern("ORD-########")}, field{"totalPrice", double(5, 500, 2)},
				field{"priceCurrency", currency}, field{"orderDate", date}, field{"isGift", boolean}))},
		},
	}[name]...)
}
