package digest

import (
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"hash"
	"slices"
	"sync"

	"golang.org/x/crypto/blake2b"

	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/digest"
)

// CryptographicHashContent puts a hash of the content in an attribute.
var CryptographicHashContent = component.Transform("org.apache.nifi.processors.standard.CryptographicHashContent",
	"Puts a hash of the content in an attribute.", declareHashContent)

type algorithm struct {
	name, doc string
	new       func() hash.Hash
}

const broken = "Broken: it shows accidents, but not forgery."

var algorithms = []algorithm{
	{"MD2", broken, digest.NewMD2},
	{"MD5", broken, md5.New},
	{"SHA-1", broken, sha1.New},
	{"SHA-224", "", sha256.New224},
	{"SHA-256", "", sha256.New},
	{"SHA-384", "", sha512.New384},
	{"SHA-512", "", sha512.New},
	{"SHA-512/224", "", sha512.New512_224},
	{"SHA-512/256", "", sha512.New512_256},
	{"SHA3-224", "", func() hash.Hash { return sha3.New224() }},
	{"SHA3-256", "", func() hash.Hash { return sha3.New256() }},
	{"SHA3-384", "", func() hash.Hash { return sha3.New384() }},
	{"SHA3-512", "", func() hash.Hash { return sha3.New512() }},
	{"BLAKE2-160", "BLAKE2b.", blake2(160)},
	{"BLAKE2-256", "BLAKE2b.", blake2(256)},
	{"BLAKE2-384", "BLAKE2b.", blake2(384)},
	{"BLAKE2-512", "BLAKE2b.", blake2(512)},
}

func blake2(bits int) func() hash.Hash {
	return func() hash.Hash {
		h, _ := blake2b.New(bits/8, nil) // fails only for a size above 512 bits
		return h
	}
}

func algorithmKind() component.Kind[algorithm] {
	choices := make([]component.Choice, len(algorithms))
	for i, a := range algorithms {
		choices[i] = component.Choice{Value: a.name, Doc: a.doc}
	}
	return component.Convert(component.Choices(choices...), func(name string) (algorithm, error) {
		return algorithms[slices.IndexFunc(algorithms, func(a algorithm) bool { return a.name == name })], nil
	})
}

func declareHashContent(s *component.Spec) component.TransformFunc {
	failEmpty := component.Prop(s, "Fail When Content Empty", component.Bool, "Sends empty content to failure instead of hashing it.").
		Default("false").Formerly("fail_when_empty")
	chosen := component.Prop(s, "Hash Algorithm", algorithmKind(), "The hash function.").Default("SHA-256").Formerly("hash_algorithm")
	success := s.Relationship("success", "FlowFiles with their hash.")
	s.Failure("failure", "Empty FlowFiles, if those are to fail.")
	s.Writes("content_<algorithm>", "The hash in lower-case hexadecimal, under a name such as content_SHA-256.")
	s.Tags("blake2", "checksum", "digest", "hash", "md5", "sha")
	s.Details("Content of any size is streamed.\n\nEvery algorithm is tested against NiFi's result.")
	s.FreeOfEffects()

	hashes := sync.Pool{New: func() any { return chosen.Get().new() }}
	attribute := sync.OnceValue(func() string { return "content_" + chosen.Get().name })
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		if failEmpty.Get() && f.Size() == 0 {
			return nil, errors.New("the content is empty")
		}
		sum, err := sumOf(ctx, f, &hashes)
		if err != nil {
			return nil, err
		}
		f.Set(attribute(), hex.EncodeToString(sum))
		return success, nil
	}
}

// sumOf hashes the content with a [hash.Hash] from the pool.
func sumOf(ctx context.Context, f component.FlowFile, hashes *sync.Pool) ([]byte, error) {
	h := hashes.Get().(hash.Hash)
	defer hashes.Put(h)
	h.Reset()
	if err := pump.Copy(ctx, h, f.Open()); err != nil {
		return nil, err
	}
	return h.Sum(nil), nil
}
