package web

import (
	"bytes"
	"container/list"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/spelling"
)

// cache is a private HTTP cache (RFC 9111) in memory, with one response for each
// URL. It never guesses at freshness: without a stated lifetime it asks the server.
type cache struct {
	next     http.RoundTripper
	capacity int64

	mu     sync.Mutex
	used   int64
	byURL  map[string]*list.Element
	recent list.List // of *cached, the latest used first
}

// cached is never changed once it is in the cache.
type cached struct {
	url, variant string
	response     http.Response
	body         []byte
	received     time.Time
	size         int64
}

var cacheableStatuses = []int{200, 203, 204, 300, 301, 308, 404, 405, 410, 414, 501}

func newCache(next http.RoundTripper, capacity int64) *cache {
	return &cache{next: next, capacity: capacity, byURL: map[string]*list.Element{}}
}

func (c *cache) RoundTrip(request *http.Request) (*http.Response, error) {
	url, header := request.URL.String(), request.Header
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		defer c.replace(url, nil)
	}
	if request.Method != http.MethodGet || hasDirective(header, "no-store") ||
		header["Range"] != nil || header["If-None-Match"] != nil || header["If-Modified-Since"] != nil {
		return c.next.RoundTrip(request)
	}
	entry := c.find(url)
	if entry == nil || entry.variant != variantOf(header) {
		return c.fetch(request, nil)
	}
	if entry.fresh(header) {
		return entry.answer(request), nil
	}
	conditional := request.Clone(request.Context())
	if tag := entry.response.Header.Get("Etag"); tag != "" {
		conditional.Header.Set("If-None-Match", tag)
	} else if modified := entry.response.Header.Get("Last-Modified"); modified != "" {
		conditional.Header.Set("If-Modified-Since", modified)
	}
	return c.fetch(conditional, entry)
}

func (c *cache) fetch(request *http.Request, stale *cached) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if stale != nil && response.StatusCode == http.StatusNotModified {
		_ = response.Body.Close() // it has none
		entry := stale.renewed(response.Header)
		c.replace(entry.url, entry)
		return entry.answer(request), nil
	}
	header := response.Header
	entry := &cached{url: request.URL.String(), variant: variantOf(request.Header), response: *response, received: time.Now()}
	c.replace(entry.url, nil)
	if slices.Contains(cacheableStatuses, response.StatusCode) && !hasDirective(header, "no-store") && header.Get("Vary") != "*" && response.ContentLength <= c.capacity {
		entry.response.Header, entry.response.Body, entry.response.Request = header.Clone(), nil, nil
		response.Body = &recorder{ReadCloser: response.Body, cache: c, entry: entry}
	}
	return response, nil
}

// variantOf takes every response to vary by every request header, since any of
// them may say who is asking.
func variantOf(request http.Header) string {
	var lines []string
	for name, values := range request {
		if !slices.Contains([]string{"Date", "Cache-Control", "If-None-Match", "If-Modified-Since"}, name) {
			lines = append(lines, name+":"+strings.Join(values, ","))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (c *cache) find(url string) *cached {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byURL[url]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*cached)
}

// replace removes what is kept for a URL, and keeps entry unless it is nil.
func (c *cache) replace(url string, entry *cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	remove := func(element *list.Element) {
		old := c.recent.Remove(element).(*cached)
		c.used -= old.size
		delete(c.byURL, old.url)
	}
	if element := c.byURL[url]; element != nil {
		remove(element)
	}
	if entry == nil {
		return
	}
	const bookkeeping = 512
	entry.size = int64(bookkeeping + len(url) + len(entry.variant) + len(entry.body) + spelling.Size(entry.response.Header))
	if entry.size > c.capacity {
		return
	}
	c.byURL[url], c.used = c.recent.PushFront(entry), c.used+entry.size
	for c.used > c.capacity {
		remove(c.recent.Back())
	}
}

func (e *cached) answer(request *http.Request) *http.Response {
	response := e.response
	response.Header, response.Body, response.Request = e.response.Header.Clone(), io.NopCloser(bytes.NewReader(e.body)), request
	delete(response.Header, "Set-Cookie") // replaying it could undo a newer cookie
	return &response
}

// renewed returns the entry with the headers of a 304.
func (e *cached) renewed(update http.Header) *cached {
	entry := *e
	entry.received, entry.response.Header = time.Now(), e.response.Header.Clone()
	delete(entry.response.Header, "Age")
	maps.DeleteFunc(update, func(name string, _ []string) bool {
		return name == recordedNames || strings.HasPrefix(name, "Content-")
	})
	maps.Copy(entry.response.Header, update)
	return &entry
}

func (e *cached) fresh(request http.Header) bool {
	header := e.response.Header
	if hasDirective(request, "no-cache") || hasDirective(header, "no-cache") {
		return false
	}
	sent, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		sent = e.received
	}
	age := max(e.received.Sub(sent), seconds(header.Get("Age"))) + time.Since(e.received)
	if limit, ok := directive(request, "max-age"); ok && age >= seconds(limit) {
		return false
	}
	if lifetime, ok := directive(header, "max-age"); ok {
		return age < seconds(lifetime)
	}
	expires, err := http.ParseTime(header.Get("Expires"))
	return err == nil && age < expires.Sub(sent)
}

func seconds(text string) time.Duration {
	n, _ := strconv.ParseUint(strings.Trim(text, `"`), 10, 31) // 0 if malformed, and the most if too large
	return time.Duration(n) * time.Second
}

func directive(header http.Header, name string) (string, bool) {
	for item := range strings.SplitSeq(strings.Join(header["Cache-Control"], ","), ",") {
		if key, value, _ := strings.Cut(strings.TrimSpace(item), "="); strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

func hasDirective(header http.Header, name string) bool {
	_, ok := directive(header, name)
	return ok
}

// recorder puts a response in the cache once its whole body has been read.
type recorder struct {
	io.ReadCloser
	cache *cache
	entry *cached
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if r.entry == nil {
		return n, err
	}
	r.entry.body = append(r.entry.body, p[:n]...)
	if int64(len(r.entry.body)) > r.cache.capacity {
		r.entry = nil
	} else if err == io.EOF { // a wrapped EOF is not a clean end
		r.cache.replace(r.entry.url, r.entry)
		r.entry = nil
	}
	return n, err
}
