package component_test

import (
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

func TestPlainDynamicPropertiesHaveNoExpressions(t *testing.T) {
	var dynamic *component.Dynamic[*component.Expression[string]]
	kind := component.Source("test.Plain", "Has plain properties.", func(s *component.Spec) component.SourceFunc {
		dynamic = component.DynamicExpr(s, "Name", component.String, "Any.").MayBeSensitive().
			Plain(func(name string) bool { return name == "plain" })
		return nil
	})
	_, problems := kind.Configure(component.Config{
		Properties: map[string]string{"evaluated": "${a}", "plain": "${a} ${"}, SensitiveDynamic: []string{"plain"},
	})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	for i, want := range []string{"A", "${a} ${"} {
		entry := dynamic.All()[i]
		if got, err := entry.Value.Eval(expression.Map{"a": "A"}); got != want || err != nil || entry.Sensitive != (entry.Name == "plain") {
			t.Errorf("%s is %q, %v, sensitive %t; want %q", entry.Name, got, err, entry.Sensitive, want)
		}
	}
}
