package tokens

import (
	"bytes"
	"math"
	"testing"
)

// The counts are those of o200k_base in npm gpt-tokenizer 4.1.2. The costs were not fitted to these texts.
var samples = []struct {
	name  string
	o200k int
	text  string
}{
	{"checksums in JSON", 111, `{"ok":true,"data":[{"path":"dist/assets/index.js","size":48211,"sha256":"ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"},{"path":"dist/favicon.ico","size":1150,"sha256":"3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d"}]}`},
	{"TOON", 90, `releases[3]{id,target,state,startedAt}:
  d-41f9,staging,live,"2026-03-02T09:14:55Z"
  d-77c2,production,rolled back,"2026-03-02T11:40:07Z"
  d-a0e3,production,live,"2026-03-03T08:01:32Z"`},
	{"YAML", 49, `service: checkout
replicas: 3
health:
  url: https://checkout.example.com/healthz
  timeout: 1m30s
regions:
  - eu-west-1
  - us-east-2
`},
	{"CSV", 55, `id,name,email,balance
1041,Mara Lindqvist,mara@example.com,-12.50
1042,Tom Okafor,tom.okafor@example.org,3904.00
1043,Ines Duarte,ines@example.net,0
`},
	{"log", 65, `12:00:01.204 INFO listening on 127.0.0.1:8080
12:00:07.881 WARN retrying upload (attempt 2 of 5): connection reset by peer
12:00:09.013 ERROR open /var/lib/app/state.db: permission denied
`},
	{"prose", 32, `The release was held back because two health checks failed in the staging environment. Fix the database migration, then run the deployment again; nothing has changed in production.`},
	{"Chinese", 41, `部署已经暂停，因为测试环境中有两项健康检查没有通过。请先修复数据库迁移脚本，然后重新运行命令。生产环境没有任何变化，用户不会受到影响。`},
	{"Traditional Chinese", 62, `部署已經暫停，因為測試環境中有兩項健康檢查沒有通過。請先修復資料庫遷移腳本，然後重新執行指令。正式環境沒有任何變化，使用者不會受到影響。`},
	{"Japanese", 57, `ステージング環境で二つのヘルスチェックが失敗したため、リリースを中止しました。データベースの移行を修正してから、もう一度実行してください。本番環境は変更されていません。`},
	{"Korean", 49, `스테이징 환경에서 상태 검사 두 건이 실패하여 배포를 중단했습니다. 데이터베이스 마이그레이션을 수정한 뒤 명령을 다시 실행하세요. 운영 환경은 바뀌지 않았습니다.`},
}

func TestEstimateIsNearO200k(t *testing.T) {
	for _, s := range samples {
		tolerance := 0.15
		if s.name == "Chinese" {
			tolerance = 0.25 // everyday words are one token each, which only a vocabulary could tell
		}
		got := Estimate([]byte(s.text))
		if off := float64(got)/float64(s.o200k) - 1; math.Abs(off) > tolerance {
			t.Errorf("%s: estimated %d tokens for %d (%+.0f%%)", s.name, got, s.o200k, 100*off)
		}
	}
}

func TestAnyBytesCostSomething(t *testing.T) {
	if got := Estimate(nil); got != 0 {
		t.Errorf("no text costs %d", got)
	}
	for pair := range 1 << 16 {
		text := []byte{byte(pair >> 8), byte(pair)}
		if got := Estimate(text); got < 1 || got > 3 {
			t.Fatalf("%q costs %d", text, got)
		}
	}
}

func TestLongRunsAreNotOneToken(t *testing.T) {
	for _, unit := range []string{"a", "7", " ", "\n", "=", "語", "🚀"} {
		if got := Estimate(bytes.Repeat([]byte(unit), 10_000)); got < 100 {
			t.Errorf("10,000 of %q cost %d", unit, got)
		}
	}
}
