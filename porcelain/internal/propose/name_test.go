package propose

import (
	"strings"
	"testing"
)

func TestFreeName(t *testing.T) {
	const long = "Round every total of an invoice half up, as the law says"
	for _, test := range []struct{ pattern, subject, taken, want string }{
		{"agent/{slug}", "fix(cart): Round totals; $(half) up!", "", "agent/fix-cart-round-totals-half-up"},
		{"agent/{slug}", "合計を丸める", "", "agent/合計を丸める"},
		{"agent/{slug}", "Größe des Menüs ändern", "", "agent/größe-des-menüs-ändern"},
		{"agent/{slug}", "कुल ठीक करें", "", "agent/कुल-ठीक-करें"},
		{"{slug}", strings.Repeat("é", 50), "", strings.Repeat("é", 40)},
		{"agent/{slug}", "♻️ …", "", "agent/task"},
		{"agent/{slug}", long, "", "agent/round-every-total-of-an-invoice-half-up"},
		{"agent/{slug}", long, "agent/round-every-total-of-an-invoice-half-up", "agent/round-every-total-of-an-invoice-half-2"},
		{"{slug}", strings.Repeat("a", 50), "", strings.Repeat("a", 40)},
		{"agent/{slug}", "Fix it", "agent/Fix-It agent/fix-it-2/more", "agent/fix-it-3"},
		{"{slug}/bot", "Fix it", "fix-it", "fix-it-2/bot"},
		{"bot", "Fix it", "bot", "bot-2"},
		{"agent/{slug}", "Fix it", "agent", ""},
	} {
		if got := freeName(test.pattern, test.subject, strings.Fields(test.taken), 1); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
