package workload

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/google/go-github/v75/github"
	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// issue is an API client's type: dozens of optional pointers, of which some are set.
type issue = github.Issue

// issueSummary takes four fields of an issue and skips the rest.
type issueSummary struct {
	Number int    `json:"number"`
	State  string `json:"state"`
	Title  string `json:"title"`
	User   struct {
		Login string `json:"login"`
	} `json:"user"`
}

const apiURL = "https://api.example.com/"

func newUser(f *faker) *github.User {
	login := f.slug()
	url := apiURL + "users/" + login
	return &github.User{
		Login: &login, ID: new(f.Int64N(1e8)), NodeID: new(fmt.Sprintf("U_%x", f.blob(6))), Type: new("User"), SiteAdmin: new(false),
		AvatarURL: new(url + "/avatar?v=4"), URL: &url, ReposURL: new(url + "/repos"), EventsURL: new(url + "/events{/privacy}"),
	}
}

func newIssue(f *faker) *issue {
	number, repo := f.IntN(20_000), f.slug()
	url := fmt.Sprintf("%srepos/%s/issues/%d", apiURL, repo, number)
	stamp := func() github.Timestamp { return github.Timestamp{Time: f.time()} }
	return &issue{
		ID: new(f.Int64N(1e10)), Number: &number, State: new(oneOf(f, "open", "closed")), Locked: new(false),
		Title: new(f.words(10)), Body: maybe(f, 90, f.paragraphs()), User: newUser(f), Comments: new(f.IntN(30)),
		CreatedAt: new(stamp()), UpdatedAt: new(stamp()), ClosedAt: maybe(f, 40, stamp()),
		URL: &url, CommentsURL: new(url + "/comments"), Assignees: list(f, f.IntN(2), newUser),
		Labels: list(f, f.IntN(4), func(f *faker) *github.Label {
			return &github.Label{ID: new(f.Int64N(1e9)), Name: new(f.word()), Color: new(fmt.Sprintf("%x", f.blob(3))), Default: new(false)}
		}),
		Reactions: maybe(f, 50, github.Reactions{TotalCount: new(f.IntN(9)), PlusOne: new(f.IntN(9)), Heart: new(0)}),
		Repository: &github.Repository{
			ID: new(f.Int64N(1e9)), Name: &repo, Owner: newUser(f), Private: new(false), Description: maybe(f, 70, f.words(12)),
			DefaultBranch: new("main"), StargazersCount: new(f.IntN(5000)), Topics: list(f, f.IntN(4), (*faker).word),
		},
	}
}

type pod = core.Pod

func newPod(f *faker) pod {
	app := f.slug()
	p := pod{
		TypeMeta: meta.TypeMeta{Kind: "Pod", APIVersion: "v1"},
		ObjectMeta: meta.ObjectMeta{
			Name: fmt.Sprintf("%s-%x", app, f.blob(4)), Namespace: f.word(), UID: types.UID(f.uuid().String()),
			ResourceVersion: strconv.Itoa(f.IntN(1e8)), CreationTimestamp: meta.NewTime(f.time()),
			Labels:          map[string]string{"app.kubernetes.io/name": app, "tier": f.word(), "pod-template-hash": fmt.Sprintf("%x", f.blob(5))},
			OwnerReferences: []meta.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: app, UID: types.UID(f.uuid().String()), Controller: new(true)}},
		},
		Spec: core.PodSpec{
			Containers: list(f, 1+f.IntN(3), newContainer), RestartPolicy: core.RestartPolicyAlways, DNSPolicy: core.DNSClusterFirst,
			NodeName: f.slug(), TerminationGracePeriodSeconds: new(int64(30)),
			Volumes: []core.Volume{{Name: "keys", VolumeSource: core.VolumeSource{Secret: &core.SecretVolumeSource{SecretName: f.slug()}}}},
		},
		Status: core.PodStatus{Phase: core.PodRunning, PodIP: fmt.Sprintf("10.0.%d.%d", f.IntN(256), f.IntN(256)), StartTime: new(meta.NewTime(f.time()))},
	}
	for _, kind := range []core.PodConditionType{core.PodInitialized, core.PodReady, core.PodScheduled} {
		p.Status.Conditions = append(p.Status.Conditions, core.PodCondition{Type: kind, Status: core.ConditionTrue, LastTransitionTime: meta.NewTime(f.time())})
	}
	return p
}

func newContainer(f *faker) core.Container {
	port := 8000 + f.Int32N(100)
	return core.Container{
		Name: f.word(), Image: fmt.Sprintf("images.example.com/%s:1.%d", f.slug(), f.IntN(30)), ImagePullPolicy: core.PullIfNotPresent,
		Args:  list(f, f.IntN(4), func(f *faker) string { return "--" + f.slug() }),
		Env:   list(f, f.IntN(6), func(f *faker) core.EnvVar { return core.EnvVar{Name: f.word(), Value: f.slug()} }),
		Ports: []core.ContainerPort{{Name: "http", ContainerPort: port, Protocol: core.ProtocolTCP}},
		Resources: core.ResourceRequirements{Requests: core.ResourceList{
			core.ResourceCPU:    resource.MustParse(oneOf(f, "100m", "250m", "2")),
			core.ResourceMemory: resource.MustParse(oneOf(f, "128Mi", "1Gi")),
		}},
		VolumeMounts: []core.VolumeMount{{Name: "keys", MountPath: "/etc/" + f.word(), ReadOnly: true}},
		ReadinessProbe: maybe(f, 60, core.Probe{
			ProbeHandler: core.ProbeHandler{HTTPGet: &core.HTTPGetAction{Path: "/ready", Port: intstr.FromInt32(port)}}, PeriodSeconds: 10,
		}),
	}
}

// payment has fields that encode and decode themselves.
type payment struct {
	ID     uuid.UUID       `json:"id"`
	Payer  uuid.UUID       `json:"payer"`
	Amount decimal.Decimal `json:"amount"`
	State  paymentState    `json:"state"`
	Memo   string          `json:"memo"`
	Tries  int             `json:"tries"`
}

type paymentState int

var paymentStates = []string{`"pending"`, `"settled"`, `"refunded"`}

func (s paymentState) MarshalJSON() ([]byte, error) { return []byte(paymentStates[s]), nil }

func (s *paymentState) UnmarshalJSON(data []byte) error {
	if *s = paymentState(slices.Index(paymentStates, string(data))); *s < 0 {
		return fmt.Errorf("unknown payment state %s", string(data))
	}
	return nil
}

func newPayment(f *faker) payment {
	return payment{f.uuid(), f.uuid(), decimal.New(f.Int64N(1e6), -2), paymentState(f.IntN(3)), f.words(6), 1 + f.IntN(3)}
}
