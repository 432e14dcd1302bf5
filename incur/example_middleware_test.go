package incur_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/incurgo/incur-go/incur"
)

func ExampleRequireConfirmation() {
	app := incur.New("tool", incur.Options{})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		if err := incur.RequireConfirmation(c, "Change production?"); err != nil {
			return nil, err
		}
		return next(c)
	})
	app.Add(incur.Command[incur.None, string]{Name: "deploy", Run: func(*incur.Context[incur.None]) (string, error) { return "deployed", nil }})

	_, err := app.Invoke(context.Background(), incur.Request{Path: []string{"deploy"}})
	fmt.Println(err)
	call(app, "deploy --yes")
	// Output:
	// deploy was not confirmed, so nothing was run: Change production?
	// {"ok":true,"data":"deployed"}
}

func ExampleCanAsk() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, string]{Run: func(c *incur.Context[incur.None]) (string, error) {
		if !incur.CanAsk(c.Call) {
			return "small", nil
		}
		return c.Select("Which size?", "small", "large")
	}})

	call(app, "")
	// Output: {"ok":true,"data":"small"}
}

func ExampleNothingChanged() {
	app := incur.New("tool", incur.Options{})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		result, err := next(c)
		if err != nil && c.Repeatable() {
			return next(c)
		}
		return result, err
	})
	isBusy := true
	app.Add(incur.Command[incur.None, string]{Run: func(c *incur.Context[incur.None]) (string, error) {
		if isBusy {
			isBusy = false
			incur.NothingChanged(c.Call)
			return "", errors.New("the queue is full")
		}
		return "queued", nil
	}})

	call(app, "")
	// Output: {"ok":true,"data":"queued"}
}

func ExampleFingerprint() {
	cache := map[string][]byte{}
	app := incur.New("tool", incur.Options{})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		key := incur.Fingerprint(c, sha256.New())
		if stored, found := cache[key]; found {
			return incur.DecodeResult(c, stored)
		}
		result, err := next(c)
		if err == nil && incur.IsWhole(c) {
			cache[key], err = json.Marshal(result)
		}
		return result, err
	})
	app.Add(incur.Command[incur.None, int]{Effect: incur.ReadOnly, Run: func(*incur.Context[incur.None]) (int, error) {
		fmt.Println("counting")
		return 3, nil
	}})

	call(app, "")
	call(app, "")
	// Output:
	// counting
	// {"ok":true,"data":3}
	// {"ok":true,"data":3}
}

func ExampleIsWhole() {
	app := incur.New("tool", incur.Options{})
	app.Observe(func(o incur.Outcome) { fmt.Println("whole:", incur.IsWhole(o.Call)) })
	app.Add(incur.Command[incur.None, []int]{Run: func(c *incur.Context[incur.None]) ([]int, error) {
		incur.HasMore(c.Call, nil)
		return []int{1, 2}, nil
	}})

	call(app, "")
	// Output:
	// {"ok":true,"data":[1,2],"meta":{"more":true}}
	// whole: false
}

func ExampleAsError() {
	err := incur.AsError(errors.New("the disk is full"))
	fmt.Println(err.Code, err.ExitCode, err.Message)
	// Output: UNKNOWN 1 the disk is full
}
