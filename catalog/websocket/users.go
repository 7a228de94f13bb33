package websocket

import (
	"context"
	"crypto/md5"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/javaprops"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
)

const maxUsersFile = 16 << 20

var usersDetails = prose.Markdown(`The Users Properties File is UTF-8, with a line ´NAME: PASSWORD[, ROLE...]´ for each user. It is read when the service is enabled. ` +
	`A password is plain, or Jetty's ´OBF:´ or ´MD5:´ form; ´CRYPT:´ is refused. A wrong login gets 401, and a user without the role 403.`)

// gate is a server's basic authentication.
type gate struct {
	enabled *component.Property[bool]
	paths   *component.Property[func(string) bool]
	roles   *component.Property[string]
	users   map[string]user
}

type user struct {
	digest []byte // of the password: MD5 if the file has that, and otherwise SHA-256
	roles  []string
}

var pathSpec = component.Convert(component.NonEmpty, func(spec string) (func(string) bool, error) {
	prefix, isPrefix := strings.CutSuffix(spec, "/*")
	switch {
	case spec == "/":
		return func(string) bool { return true }, nil
	case strings.HasPrefix(spec, "*.") && !strings.ContainsAny(spec[1:], "*/"):
		return func(path string) bool { return strings.HasSuffix(path, spec[1:]) }, nil
	case strings.HasPrefix(spec, "/") && !strings.Contains(prefix, "*"):
		return func(path string) bool { return path == prefix || isPrefix && strings.HasPrefix(path, prefix+"/") }, nil
	}
	return nil, errors.New("must be like /exact, /prefix/* or *.suffix")
})

func declareGate(s *component.Spec) *gate {
	g := new(gate)
	g.enabled = component.Prop(s, "Basic Authentication Enabled", component.Bool, "Whether clients must sign in as a user of the Users Properties File.").Default("false").Formerly("basic-auth")
	g.paths = component.Prop(s, "Basic Authentication Path Spec", pathSpec, "The paths that need that: `/exact`, `/prefix/*` or `*.suffix`.").Optional().Default("/*").Environment().Formerly("auth-path-spec")
	g.roles = component.Prop(s, "Basic Authentication Roles", component.NonEmpty, "A user needs one of these roles, given with commas between. `*` is any role, and `**` any user.").
		Optional().Default("**").Environment().Formerly("auth-roles")
	component.Prop(s, "Login Service", component.Choices(component.Choice{Value: "hash", Label: "HashLoginService", Doc: "The Users Properties File."}), "Where the users are kept.").
		Optional().Default("hash").Formerly("login-service")
	file := component.Prop(s, "Users Properties File", component.File, "The users, with their passwords and roles.").Optional().Environment().Formerly("users-properties-file")
	load := func() (err error) {
		switch {
		case !g.enabled.Get():
		case !file.IsSet():
			return file.Invalidf("is needed for basic authentication")
		default:
			if g.users, err = readUsers(file.Get()); err != nil {
				return file.Invalidf("%v", err)
			}
		}
		return nil
	}
	s.Validate(load)
	s.OnStart(func(context.Context) error { return load() })
	return g
}

func readUsers(path string) (map[string]user, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, maxUsersFile+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxUsersFile:
		return nil, errors.New("it is larger than 16 MB")
	}
	return parseUsers(string(data))
}

func parseUsers(text string) (map[string]user, error) {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	entries, err := javaprops.Parse(strings.TrimPrefix(text, "\uFEFF"))
	if err != nil {
		return nil, err
	}
	users := make(map[string]user, len(entries))
	for name, values := range entries {
		password, roles, _ := strings.Cut(values[len(values)-1], ",")
		digest, err := digestOf(strings.TrimSpace(password))
		if err != nil {
			return nil, fmt.Errorf("the password of %q %w", name, err)
		}
		users[name] = user{digest, httpserver.SplitList(roles)}
	}
	if len(users) == 0 {
		return nil, errors.New("there is no user in it")
	}
	return users, nil
}

func digestOf(password string) (digest []byte, err error) {
	switch form, rest, _ := strings.Cut(password, ":"); {
	case password == "":
		return nil, errors.New("is empty")
	case form == "CRYPT":
		return nil, errors.New("is in the form CRYPT, which is not supported")
	case form == "MD5":
		if digest, err = hex.DecodeString(rest); err != nil || len(digest) != md5.Size {
			return nil, errors.New("is not 32 hexadecimal digits after MD5")
		}
		return digest, nil
	case form == "OBF":
		if password, err = deobfuscate(rest); err != nil {
			return nil, err
		}
	}
	sum := sha256.Sum256([]byte(password))
	return sum[:], nil
}

// deobfuscate reads Jetty's OBF form: four digits in base 36 for each byte, after a U if it is not ASCII.
func deobfuscate(text string) (string, error) {
	var plain []byte
	for {
		digits, wide := strings.CutPrefix(text, "U")
		n, err := strconv.ParseUint(digits[:min(4, len(digits))], 36, 32)
		if err != nil || len(digits) < 4 {
			return "", errors.New("is not valid after OBF")
		}
		if wide {
			plain = append(plain, byte(n>>8))
		} else {
			plain = append(plain, byte((n/256+n%256-254)/2))
		}
		if text = digits[4:]; text == "" {
			return string(plain), nil
		}
	}
}

func (u user) knows(password string) bool {
	strong, weak := sha256.Sum256([]byte(password)), md5.Sum([]byte(password))
	return subtle.ConstantTimeCompare(u.digest, strong[:])|subtle.ConstantTimeCompare(u.digest, weak[:]) == 1
}

// admits answers a request that it does not admit.
func (g *gate) admits(w http.ResponseWriter, r *http.Request) bool {
	if !g.enabled.Get() || !g.paths.Get()(r.URL.Path) {
		return true
	}
	name, password, _ := r.BasicAuth()
	u := g.users[spelling.Text(name)]
	if !u.knows(spelling.Text(password)) {
		w.Header().Set("WWW-Authenticate", `Basic realm="JettyWebSocketServer"`)
		http.Error(w, "sign in with a name and a password", http.StatusUnauthorized)
		return false
	}
	has := func(role string) bool {
		return role == "**" || role == "*" && len(u.roles) > 0 || slices.Contains(u.roles, role)
	}
	if !slices.ContainsFunc(httpserver.SplitList(g.roles.Get()), has) {
		http.Error(w, "this user lacks the role", http.StatusForbidden)
		return false
	}
	return true
}
