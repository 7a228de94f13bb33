//go:build compat

package wholeflows

// design is how a scenario's flow is built.
type design struct {
	draw func(c *canvas)
	// parameters are the flow's own. Their context inherits one that has those of the site.
	parameters props
	// arrivals is how many FlowFiles the source makes.
	arrivals int
}

var designs = map[string]design{
	"orders":   {drawOrders, props{"large order": "500", "currency": "EUR"}, 4},
	"logs":     {drawLogs, props{"mask": "x.x"}, 3},
	"gateway":  {drawGateway, props{"agent": "gateway/1.0"}, 7},
	"dispatch": {drawDispatch, props{"agent": "dispatch/1.0", "plan": dispatchPlan}, 1},
	"invoices": {drawInvoices, props{"tax percent": "19"}, 4},
}

// drawOrders splits files of orders, classifies each by rules, and puts a summary of each file together.
func drawOrders(c *canvas) {
	c.label("Orders come as JSON files.\nLarge ones are also copied for review.")
	get := c.processor("GetFile", "Take orders", props{"Input Directory": "#{dir}/in", "File Filter": `.*\.json`})
	split := c.processor("SplitJson", "One order each", props{"JsonPath Expression": "$.orders[*]"})
	read := c.processor("EvaluateJsonPath", "Read order", props{
		"Destination": "flowfile-attribute", "Return Type": "json",
		"id": "$.id", "customer": "$.customer.name", "country": "$.customer.country", "total": "$.total",
		"skus": "$.lines[*].sku", "bulk": "$.lines[?(@.quantity >= 10)]", "note": "$.note",
	})
	classify := c.processor("UpdateAttribute", "Classify",
		props{"tier": "standard", "shipping": "domestic", "price": "${total} #{currency}", "customer": "${customer:trim():toUpper()}"},
		rules(
			rule{"large", "${total:toDecimal():ge(#{'large order'})}", "tier", "large"},
			rule{"abroad", "${country:in('DE', 'AT'):not()}", "shipping", "export to ${country}"},
		))
	route := c.processor("RouteOnAttribute", "Needs review?", props{"review": "${tier:equals('large'):or(${note:isEmpty():not()})}"})
	summarize := c.processor("AttributesToJSON", "Summarize", props{
		"Destination": "flowfile-content", "Attributes List": "id,customer,price,tier,shipping,skus",
		"Include Core Attributes": "false", "JSON Handling Strategy": "NESTED",
	})
	merge := c.processor("MergeContent", "Join summaries", props{
		"Merge Strategy": "Defragment", "Delimiter Strategy": "Text", "Header": "[\n", "Demarcator": ",\n", "Footer": "\n]\n",
	})
	counted, forReview, rejects := c.count("Count tiers", "${tier} orders", "1"), c.rename("Name by id", "${id}.json"), c.funnel()

	c.connectWith(arrivals(), get, split, "success")
	c.connect(split, read, "split")
	c.connect(read, classify, "matched")
	c.chain(classify, route)
	c.connect(route, counted, "review", "unmatched")
	c.connect(route, forReview, "review")
	c.connect(route, c.audit("orders", "${id}"), "review", "unmatched")
	c.chain(forReview, c.write("review"))
	c.chain(counted, summarize, merge)
	c.connect(merge, c.write("summaries/${path}"), "merged")
	c.connect(merge, c.audit("summaries", "${filename}"), "merged")
	c.connect(split, rejects, "failure")
	c.connect(read, rejects, "failure", "unmatched")
	c.chain(rejects, c.processor("LogAttribute", "Log reject", props{"Log Level": "warn", "Log Payload": "true"}), c.write("rejects"))
}

// drawLogs fetches access logs, masks their addresses two groups down, and archives them compressed.
func drawLogs(c *canvas) {
	list := c.processor("ListFile", "List logs", props{"Input Directory": "#{dir}/in", "File Filter": `.*\.log(\.gz)?`})
	fetch := c.processor("FetchFile", "Fetch log", props{"Completion Strategy": "Move File", "Move Destination Directory": "#{dir}/done/${path}"})
	route := c.processor("RouteOnAttribute", "Compressed?", props{"gzip": "${filename:endsWith('.gz')}"})
	unzip := c.processor("CompressContent", "Decompress", props{"Mode": "decompress", "Compression Format": "gzip", "Update Filename": "true"})

	parse := c.group("Parse", nil)
	logs, lines, odd := parse.input("logs"), parse.output("lines"), parse.output("odd lines")
	split := parse.processor("SplitText", "One line each", props{"Line Split Count": "1"})
	extract := parse.processor("ExtractText", "Read fields", props{
		"Enable Named Groups": "true",
		"http":                `^(?<client>\S+) \S+ \S+ \[(?<time>[^]]+)] "(?<method>[A-Z]++) (?<target>\S+)[^"]*" (?<status>\d{3}) (?<bytes>\d+)`,
	})
	redact := parse.group("Redact", nil)
	plain, masked := redact.input("plain"), redact.output("masked")
	redact.chain(plain,
		redact.processor("ReplaceText", "Mask address", props{"Search Value": `^(\d+\.\d+)\.\d+\.\d+`, "Replacement Value": "$1.#{mask}"}),
		redact.processor("ReplaceText", "Mask tokens", props{"Search Value": `(?<=token=)\w+`, "Replacement Value": "***"}),
		redact.processor("ReplaceText", "Add the day", props{
			"Replacement Strategy": "Prepend", "Evaluation Mode": "Entire text",
			"Replacement Value": "${http.time:toDate('dd/MMM/yyyy:HH:mm:ss Z'):format('yyyy-MM-dd EEE', 'UTC')} ",
		}),
		masked)
	parse.chain(logs, split)
	parse.connect(split, extract, "splits")
	parse.connect(extract, plain, "matched")
	parse.connect(extract, odd, "unmatched")
	parse.chain(masked, parse.count("Sum bytes", "bytes of ${http.status:substring(0, 1)}xx", "${http.bytes}"), lines)

	merge := c.processor("MergeContent", "Join lines", props{"Merge Strategy": "Defragment", "Delimiter Strategy": "Text", "Demarcator": "\n"})
	zip := c.processor("CompressContent", "Compress", props{"Compression Format": "gzip", "Compression Level": "6", "Update Filename": "true"})
	c.connectWith(arrivals(), list, fetch, "success")
	c.chain(fetch, route)
	c.connect(route, unzip, "gzip")
	c.connect(route, logs, "unmatched")
	c.chain(unzip, logs)
	c.chain(lines, merge)
	c.chain(lines, c.audit("lines", "${filename}-${fragment.index}"))
	c.chain(odd, c.processor("LogMessage", "Warn", props{"Log Level": "warn", "Log Message": "line ${fragment.index} of ${filename} is odd"}), merge)
	c.connect(merge, zip, "merged")
	c.chain(zip, c.write("archive/${path}"))
	c.chain(zip, c.audit("archives", "${filename}"))
}

// drawGateway numbers the events that it is sent, and passes them on over mutual TLS with retries.
func drawGateway(c *canvas) {
	tls := c.service("org.apache.nifi.ssl.StandardSSLContextService", "Partner TLS", props{
		"Keystore Filename": "#{keys}/key.p12", "Keystore Type": "PKCS12", "Keystore Password": "#{store password}",
		"Truststore Filename": "#{keys}/trust.p12", "Truststore Type": "PKCS12", "Truststore Password": "#{store password}",
	})
	listen := c.processor("ListenHTTP", "Receive events", props{
		"Listening Port": "#{port}", "Base Path": "events", "Return Code": "202", "HTTP Headers for Attributes": "X-Tenant",
	})
	number := c.processor("UpdateAttribute", "Number", props{
		"Store State": "Store state locally", "Stateful Variables Initial Value": "0",
		"sequence": "${getStateValue('sequence'):plus(1)}",
	})
	read := c.processor("EvaluateJsonPath", "Read event", props{"Destination": "flowfile-attribute", "id": "$.id", "kind": "$.kind"})

	deliver := c.group("Deliver", nil)
	events, receipts, undelivered := deliver.input("events"), deliver.output("receipts"), deliver.output("undelivered")
	post := deliver.processor("InvokeHTTP", "Post to partner", props{
		"HTTP Method": "POST", "HTTP URL": "#{secure url}/${kind}/${id:urlEncode()}", "SSL Context Service": tls,
		"Connection Timeout": "1 min", "Socket Read Timeout": "1 min",
		"Request User-Agent": "#{agent}", "Request Content-Type": "application/json", "Request Header Attributes Pattern": "X-Tenant",
		"X-Sequence": "${sequence}", "X-Api-Key": "#{api key}",
	}, object{
		"sensitiveDynamicPropertyNames": []string{"X-Api-Key"},
		"retriedRelationships":          []string{"Retry"}, "retryCount": 3, "backoffMechanism": "PENALIZE_FLOWFILE",
		"penaltyDuration": "200 millis", "maxBackoffPeriod": "1 min",
	})
	deliver.chain(events, post)
	deliver.connect(post, receipts, "Response")
	deliver.connect(post, undelivered, "Retry", "No Retry", "Failure")

	c.connectWith(arrivals(), listen, number, "success")
	c.chain(number, read)
	c.connect(read, events, "matched")
	receipt, dead := c.rename("Name receipt", "${sequence}.json"), c.rename("Name dead letter", "${sequence}.txt")
	c.chain(receipts, c.count("Count receipts", "delivered for ${'X-Tenant'}", "1"), receipt, c.write("receipts"))
	c.chain(receipt, c.audit("receipts", "${sequence}"))
	c.chain(undelivered, c.count("Count refusals", "status ${invokehttp.status.code}", "1"), dead, c.write("dead"))
	c.chain(undelivered, c.audit("undelivered", "${sequence}"))
	c.connect(read, dead, "failure")
}

const dispatchPlan = `[
  {"wave": 1, "jobs": "job,urgency\nboiler,7\nlift,1\ngate,soon\nroof,12\npump,3"},
  {"wave": 2, "jobs": "job,urgency\nfence,9\nalarm,2"},
  {"wave": 3, "jobs": "job,urgency\ndrain,\nlights,5\ndoor,4\nsign,later\nheating,10"}
]`

// drawDispatch takes waves of jobs through a group one at a time, and books each wave's jobs by urgency.
func drawDispatch(c *canvas) {
	generate := c.processor("GenerateFlowFile", "Daily plan", props{"Custom Text": "#{plan}", "Mime Type": "application/json", "team": "north"},
		object{"schedulingPeriod": "1 day"})
	waves := c.processor("SplitJson", "One wave each", props{"JsonPath Expression": "$"})

	check := c.group("Check wave", object{"flowfileConcurrency": "SINGLE_FLOWFILE_PER_NODE", "flowfileOutboundPolicy": "BATCH_OUTPUT"})
	in, valid, invalid := check.input("wave"), check.output("valid"), check.output("invalid")
	number := check.processor("EvaluateJsonPath", "Read wave", props{"Destination": "flowfile-attribute", "wave": "$.wave"})
	jobs := check.processor("EvaluateJsonPath", "Take jobs", props{"jobs": "$.jobs"})
	split := check.processor("SplitText", "One job each", props{"Line Split Count": "1", "Header Line Count": "1"})
	extract := check.processor("ExtractText", "Read job", props{"Enable Multiline Mode": "true", "Include Capture Group 0": "false", "job": `^(\w+),(\d+)$`})
	rank := check.processor("UpdateAttribute", "Set priority", props{"priority": "${wave:multiply(100):plus(${job.2})}"})
	check.chain(in, number)
	check.connect(number, jobs, "matched")
	check.connect(jobs, split, "matched")
	check.connect(split, extract, "splits")
	check.connect(extract, rank, "matched")
	check.connect(extract, invalid, "unmatched")
	check.chain(rank, valid)

	// A wave leaves the group at once, so the prioritizer alone decides the turns.
	turn := c.processor("UpdateAttribute", "Give a turn", props{
		"Store State": "Store state locally", "Stateful Variables Initial Value": "0", "turn": "${getStateValue('turn'):plus(1)}",
	})
	book := c.processor("InvokeHTTP", "Book", props{
		"HTTP Method": "PUT", "HTTP URL": "#{url}/ok/${job}?turn=${turn}&of=${batch.output.valid}", "Socket Read Timeout": "1 min",
		"Request User-Agent": "#{agent}", "Request Content-Type": "text/csv", "Response Body Attribute Name": "booking",
		"Request Username": "${team}", "Request Password": "#{api key}",
	})
	c.connectWith(arrivals(), generate, waves, "success")
	c.connectWith(prioritized("FirstInFirstOut"), waves, in, "split")
	c.connectWith(prioritized("PriorityAttribute"), valid, turn)
	c.chain(turn, book)
	c.connect(book, c.audit("booked", "${job}"), "Original")
	unclear := c.rename("Name unclear job", "wave-${wave}-job-${fragment.index}-of-${batch.output.invalid}-unclear.csv")
	c.chain(invalid, unclear, c.write("unclear"))
}

// drawInvoices prices the lines of an invoice in a stateless group, so one bad line refuses the whole invoice.
func drawInvoices(c *canvas) {
	get := c.processor("GetFile", "Take invoices", props{"Input Directory": "#{dir}/in"})

	price := c.group("Price", object{"executionEngine": "STATELESS"})
	in, priced, refused := price.input("invoice"), price.output("priced"), price.failurePort("refused")
	split := price.processor("SplitJson", "One line each", props{"JsonPath Expression": "$.lines"})
	read := price.processor("EvaluateJsonPath", "Read line", props{"Destination": "flowfile-attribute", "item": "$.item", "cents": "$.cents"})
	route := price.processor("RouteOnAttribute", "Has a price?", props{
		"Routing Strategy": "Route to 'match' if all match", "named": "${item:isEmpty():not()}", "priced": `${cents:matches('[0-9]+')}`,
	})
	tax := price.processor("UpdateAttribute", "Add tax", props{
		"tax": "${cents:multiply(#{'tax percent'}):divide(100)}", "invoice": "${filename:substringBeforeLast('.')}",
		"filename": "line-${fragment.index:padLeft(2, '0')}.csv",
	})
	format := price.processor("ReplaceText", "Format line", props{
		"Replacement Strategy": "Always Replace", "Evaluation Mode": "Entire text", "Replacement Value": "${item:escapeCsv()},${cents},${tax}\n",
	})
	price.chain(in, split)
	price.connect(split, read, "split")
	price.connect(split, refused, "failure")
	price.connect(read, route, "matched")
	price.connect(route, tax, "matched")
	price.connect(route, refused, "unmatched")
	price.chain(tax, format, priced)

	pack := c.processor("MergeContent", "Pack invoice", props{"Merge Strategy": "Defragment", "Merge Format": "TAR"})
	name := c.rename("Name the archive", "${invoice}.tar")
	c.connectWith(arrivals(), get, in, "success")
	c.chain(priced, c.count("Sum tax", "tax", "${tax}"), pack)
	c.chain(priced, c.audit("lines", "${invoice}-${fragment.index}"))
	c.connect(pack, name, "merged")
	c.chain(name, c.write("priced"))
	c.chain(refused, c.write("refused"))
	c.chain(refused, c.audit("refused", "${filename}"))
}
