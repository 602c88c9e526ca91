# Both values come from the cloud, so neither a plan nor a mock provider could check them.
run "the_server_is_private" {
  assert {
    condition     = startswith(aws_instance.web.private_ip, "10.0.1.")
    error_message = "The server is outside the app subnet."
  }

  assert {
    condition     = aws_instance.web.public_ip == ""
    error_message = "The server has a public address."
  }
}
