package llm_test

import (
	"testing"

	"wick/agent/llm/llmtest"
)

func TestImagesGoWithTheirMessage(t *testing.T) {
	client, server := scripted(t, "openrouter", llmtest.Text("A rally."))
	request := question()
	request.Messages[0].Images = [][]byte{[]byte("\x89PNG one"), []byte("\x89PNG two")}
	ask(t, client, request)
	equal(t, "message", llmtest.Message{Role: "user", Content: "Price?", Images: request.Messages[0].Images}, server.Requests()[0].Last())
}

func TestRefusedImagesAreExplainedAndNotRetried(t *testing.T) {
	for _, refusal := range []llmtest.Response{
		llmtest.Error(404, "No endpoints found that support image input"),
		llmtest.Error(400, "Invalid content type. image_url is only supported by certain models."),
		llmtest.Error(500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"),
		llmtest.Error(500, "this model is missing data required for image input"),
		llmtest.Error(400, "Model does not support images. Please use a model that does."),
		llmtest.Error(400, "unknown variant `image_url`, expected `text`"),
		llmtest.Error(400, "some/model is not a multimodal model"),
	} {
		client, _ := scripted(t, "custom", refusal)
		_, err := client.Complete(t.Context(), question())
		equal(t, "images refused", true, failure(t, err, "remove the picture").ImagesRefused())
	}
}
