package wholeflows

// scenario is the input of one flow.
type scenario struct {
	name string
	// files are put in the input directory. One named *.gz is compressed first.
	files map[string]string
	// events are posted to the flow's listener, in order.
	events []string
	// secrets says whether the flow has the site's sensitive parameters.
	secrets bool
}

var scenarios = []scenario{
	{name: "orders", files: map[string]string{
		"monday.json": `{"orders": [
			{"id": "A-1", "customer": {"name": " Jörg Weiß ", "country": "DE"}, "total": 19.90, "lines": [{"sku": "pen", "quantity": 2}]},
			{"id": "A-2", "customer": {"name": "O'Neil & \"Sons\"", "country": "IE"}, "total": 1250,
			 "lines": [{"sku": "desk", "quantity": 1}, {"sku": "ink/blue", "quantity": 40, "price": 1.50}]},
			{"id": "A-3", "customer": {"name": "山田", "country": "JP"}, "total": 499.99, "note": "ring twice\n🔔", "lines": []}]}`,
		"shop/tuesday.json": `{"orders": [
			{"id": "B-1", "customer": {"name": "Ada", "country": "AT"}, "total": 5e2, "note": null, "lines": [{"sku": "lamp", "quantity": 10}]},
			{"id": "B-2", "customer": {"name": "Bo"}, "total": 0, "lines": [{"sku": "sample", "quantity": 1}]}]}`,
		"cut-short.json": `{"orders": [{"id": "C-1"`,
		"no-orders.json": `{"returns": []}`,
		"readme.txt":     "not taken",
	}},
	{name: "logs", files: map[string]string{
		"web1/access.log": `192.0.2.17 - - [03/Mar/2024:23:59:58 -0500] "GET /index.html HTTP/1.1" 200 5120
192.0.2.18 - ann [04/Mar/2024:08:15:00 +0100] "POST /login?token=s3cr3t&next=/caf%C3%A9 HTTP/1.1" 302 0
-- server restarted --
198.51.100.4 - - [04/Mar/2024:08:16:41 +0100] "GET /price$1\x HTTP/1.1" 404 153
`,
		"web2/windows.log": "203.0.113.9 - - [29/Feb/2024:12:00:00 +0000] \"GET /größe HTTP/2\" 200 77\r\n" +
			"203.0.113.9 - - [29/Feb/2024:12:00:01 +0000] \"DELETE /cart/7 HTTP/2\" 500 31\r\n",
		"rotated.log.gz": `198.51.100.200 - - [31/Dec/2023:23:30:00 -0100] "GET /a?token=one&b&token=two HTTP/1.1" 200 1000
2001:db8::1 - - [01/Jan/2024:00:00:00 +0000] "HEAD / HTTP/1.1" 304 0`,
		"web1/access.pid": "4711",
	}},
	{name: "gateway", secrets: true, events: []string{
		`{"id": "e1", "kind": "ok", "text": "héllo"}`,
		`{"id": "e2", "kind": "flaky"}`,
		`{"id": "e3", "kind": "down"}`,
		`{"id": "e/4", "kind": "ok"}`,
		`{"id": "e5", "kind": "unknown"}`,
		`{"id": "e6", "kind":`,
		`{"id": "e7", "kind": "flaky"}`,
	}},
	{name: "dispatch", secrets: true},
	{name: "invoices", files: map[string]string{
		"1001.json": `{"lines": [{"item": "Paper, A4", "cents": 499}, {"item": "12\" ruler", "cents": 150}, {"item": "Café", "cents": 1299}]}`,
		"1002.json": `{"lines": [{"item": "Stapler", "cents": 899}, {"item": "Toner", "cents": "on request"}, {"item": "Tape", "cents": 99}]}`,
		"1003.json": `{"lines": [{"item": "Chair", "cents": 18900}]}`,
		"1004.json": `<invoice/>`,
	}},
}
