package workload

import (
	"fmt"
	"strings"
	"time"
)

// Order is a small request body with a little of everything.
type Order struct {
	ID       int64             `json:"id"`
	Status   string            `json:"status"`
	Paid     bool              `json:"paid"`
	Email    string            `json:"email"`
	Ship     Address           `json:"ship_to"`
	Lines    []OrderLine       `json:"lines"`
	Coupon   *string           `json:"coupon,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	Placed   time.Time         `json:"placed_at"`
}

// Address is where an Order goes.
type Address struct {
	Name     string `json:"name"`
	Street   string `json:"street"`
	City     string `json:"city"`
	Postcode string `json:"postcode"`
}

// OrderLine is an item of an Order.
type OrderLine struct {
	SKU      string  `json:"sku"`
	Title    string  `json:"title"`
	Quantity int     `json:"quantity"`
	Price    float64 `json:"unit_price"`
}

func newOrder(f *faker) Order {
	o := Order{
		ID: f.Int64N(1e10), Status: oneOf(f, "open", "packed", "delivered"), Paid: f.IntN(4) > 0, Email: f.email(),
		Ship: Address{f.words(3), f.words(4), f.word(), fmt.Sprint(10000 + f.IntN(90000))},
		Lines: list(f, 1+f.IntN(6), func(f *faker) OrderLine {
			return OrderLine{f.slug(), f.words(6), 1 + f.IntN(12), f.price()}
		}),
		Coupon: maybe(f, 20, f.slug()), Tags: list(f, f.IntN(4), (*faker).word), Placed: f.time(),
	}
	if f.IntN(3) == 0 {
		o.Metadata = map[string]string{"channel": f.word(), "campaign": f.slug()}
	}
	return o
}

// audited reaches its fields through five levels of embedding.
type audited struct {
	*Owned
	Title  string `json:"title"`
	Public bool   `json:"public"`
}

// The levels of audited. An embedded pointer's type must be exported.
type (
	Owned struct {
		versioned
		Owner string `json:"owner"`
		Group string `json:"group,omitempty"`
	}
	versioned struct {
		*Stamped
		Revision int `json:"revision"`
	}
	Stamped struct {
		identified
		Created int64 `json:"created"`
		Updated int64 `json:"updated"`
	}
	identified struct {
		ID   uint64 `json:"id"`
		Kind string `json:"kind"`
	}
)

func newAudited(f *faker) audited {
	stamped := &Stamped{identified{f.Uint64N(1e12), f.word()}, f.time().Unix(), f.time().Unix()}
	return audited{&Owned{versioned{stamped, f.IntN(40)}, f.slug(), oneOf(f, "", f.word())}, f.words(6), f.IntN(2) == 0}
}

type shipment struct {
	ID        int         `json:"id"`
	Ordered   time.Time   `json:"ordered"`
	Packed    time.Time   `json:"packed"`
	Delivered *time.Time  `json:"delivered"`
	Returned  time.Time   `json:"returned"`
	Scans     []time.Time `json:"scans"`
}

func newShipment(f *faker) shipment {
	precise := func(f *faker) time.Time { return f.time().Add(time.Duration(f.IntN(1e6)) * time.Microsecond) }
	zone := time.FixedZone("", oneOf(f, -8, -5, 1, 2, 9)*3600)
	return shipment{ID: f.IntN(1e6), Ordered: f.time().In(zone), Packed: precise(f), Delivered: maybe(f, 70, f.time()), Scans: list(f, f.IntN(5), precise)}
}

// contact is a database row in which most columns are null.
type contact struct {
	ID       int               `json:"id"`
	Name     *string           `json:"name"`
	Nickname *string           `json:"nickname"`
	Phone    *string           `json:"phone"`
	Fax      *string           `json:"fax"`
	Age      *int              `json:"age"`
	Manager  *int64            `json:"manager_id"`
	Score    *float64          `json:"score"`
	OptedIn  *bool             `json:"opted_in"`
	Address  *Address          `json:"address"`
	Aliases  []string          `json:"aliases"`
	Custom   map[string]string `json:"custom"`
	Extra    any               `json:"extra"`
}

func newContact(f *faker) contact {
	return contact{
		ID: f.IntN(1e6), Name: maybe(f, 60, f.words(3)), Nickname: maybe(f, 10, f.word()), Phone: maybe(f, 20, fmt.Sprint(f.IntN(1e9))),
		Age: maybe(f, 20, f.IntN(90)), Manager: maybe(f, 10, f.Int64N(1e6)), Score: maybe(f, 10, f.price()), OptedIn: maybe(f, 20, true),
	}
}

// Tick is a short row.
type Tick struct {
	Symbol string  `json:"s"`
	Price  float64 `json:"p"`
	Volume int     `json:"v"`
	Buy    bool    `json:"b"`
}

func newTick(f *faker) Tick {
	return Tick{oneOf(f, "AB", "CDE", "FGHI", "JKL"), f.price(), f.IntN(900), f.IntN(2) == 0}
}

// survey has a spreadsheet's column headings for keys.
type survey struct {
	Respondent string  `json:"Respondent identifier (anonymised)"`
	Region     string  `json:"Region of residence"`
	Household  int     `json:"Number of people in the household"`
	Children   int     `json:"Number of people in the household under 18"`
	Commute    float64 `json:"Average distance travelled to work in kilometres"`
	Recommend  int     `json:"How likely are you to recommend the service to a friend or a colleague?"`
	Contact    bool    `json:"May we contact you again?"`
	Limit      int     `json:"com.example.survey.pipeline.retry_policy.maximum_attempts"`
	Backoff    int     `json:"com.example.survey.pipeline.retry_policy.maximum_backoff_ms"`
}

func newSurvey(f *faker) survey {
	return survey{f.slug(), f.word(), 1 + f.IntN(6), f.IntN(3), f.price(), f.IntN(11), f.IntN(2) == 0, f.IntN(9), f.IntN(60_000)}
}

type tileMap struct {
	Name    string     `json:"name"`
	Layers  [][][]int  `json:"layers"`
	Palette [][3]uint8 `json:"palette"`
}

func newTileMap(f *faker) tileMap {
	width := 8 + f.IntN(56)
	row := func(f *faker) []int {
		return list(f, width, func(f *faker) int { return f.IntN(oneOf(f, 2, 10, 10, 300)) })
	}
	layer := func(f *faker) [][]int { return list(f, 40, row) }
	return tileMap{f.slug(), list(f, 3, layer), list(f, 64, func(f *faker) [3]uint8 { return [3]uint8(f.blob(3)) })}
}

// newOutline returns the points of a shape, of which some have a height.
func newOutline(f *faker) [][]float64 {
	coordinate := func(f *faker) float64 { return float64(f.IntN(360_000_000)-180_000_000) / 1e6 }
	size := oneOf(f, 2, 2, 3)
	return list(f, 4+f.IntN(40), func(f *faker) []float64 { return list(f, size, coordinate) })
}

// Message has text in scripts other than Latin.
type Message struct {
	ID     int    `json:"id"`
	Author string `json:"author"`
	Text   string `json:"text"`
}

var scripts = [][]string{
	strings.Fields("заказ доставка завтра утром спасибо большое пожалуйста проверьте адрес и в не"),
	strings.Fields("注文は 明日の朝に 届きます。 ありがとうございます 住所を 確認してください 東京 3個"),
	strings.Fields("订单 明天早上 送达， 非常感谢 请检查 收货地址。 2024年"),
	strings.Fields("الطلب يصل غدا صباحا شكرا جزيلا يرجى التحقق من العنوان"),
	strings.Fields("ऑर्डर कल सुबह पहुँचेगा बहुत धन्यवाद कृपया पता जाँचें 🙏 📦"),
	strings.Fields("η παραγγελία φτάνει αύριο το πρωί ευχαριστώ πολύ OK"),
}

func newMessage(f *faker) Message {
	script := oneOf(f, scripts...)
	word := func(f *faker) string { return oneOf(f, script...) }
	return Message{f.IntN(1e8), word(f), strings.Join(list(f, 2+f.IntN(50), word), " ")}
}

type attachment struct {
	Name    string `json:"name"`
	Digest  []byte `json:"sha256"`
	Content []byte `json:"content"`
}

func newAttachment(f *faker) attachment {
	return attachment{f.slug() + ".png", f.blob(32), f.blob(100 + f.IntN(oneOf(f, 500, 4000, 20_000)))}
}

func newRow(f *faker) map[string]any {
	return map[string]any{
		"id": f.IntN(1e6), "email": f.email(), "name": f.words(3), "balance": f.price(), "active": f.IntN(2) == 0,
		"created_at": f.time(), "plan": oneOf(f, "free", "team", "business"), "seats": f.IntN(50), "note": maybe(f, 30, f.words(10)),
	}
}
