variable "ipv6" {
  default = false
}

resource "aws_vpc" "main" {
  cidr_block                       = "10.0.0.0/16"
  assign_generated_ipv6_cidr_block = var.ipv6
}

resource "aws_subnet" "main" {
  vpc_id                          = aws_vpc.main.id
  cidr_block                      = "10.0.1.0/24"
  assign_ipv6_address_on_creation = false
}

# The defaults are taken over and emptied, and IPv6 is allowed whether or not the VPC has it.
resource "aws_default_security_group" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_default_route_table" "main" {
  default_route_table_id = aws_vpc.main.default_route_table_id
  route                  = []
}

resource "aws_default_network_acl" "main" {
  default_network_acl_id = aws_vpc.main.default_network_acl_id
  dynamic "ingress" {
    for_each = { 100 = ["0.0.0.0/0", null], 101 = [null, "::/0"] }
    content {
      rule_no         = ingress.key
      cidr_block      = ingress.value[0]
      ipv6_cidr_block = ingress.value[1]
      action          = "allow"
      protocol        = "-1"
      from_port       = 0
      to_port         = 0
    }
  }
  egress {
    rule_no         = 101
    ipv6_cidr_block = "::/0"
    action          = "allow"
    protocol        = "-1"
    from_port       = 0
    to_port         = 0
  }
  lifecycle {
    ignore_changes = [subnet_ids]
  }
}

resource "aws_security_group" "main" {
  count                  = 2
  name_prefix            = "group-${count.index}-"
  vpc_id                 = aws_vpc.main.id
  revoke_rules_on_delete = true
}

locals {
  # Protocol, first port and last port, as tables of named rules tend to spell them.
  rules = {
    all   = ["-1", -1, -1]
    tcp   = ["tcp", 0, 65535]
    icmp  = ["icmp", -1, -1]
    icmp6 = ["58", -1, -1]
    esp   = ["50", 0, 0]
  }
}

resource "aws_security_group_rule" "to_blocks" {
  for_each          = local.rules
  security_group_id = aws_security_group.main[0].id
  type              = "egress"
  description       = each.key
  protocol          = each.value[0]
  from_port         = each.value[1]
  to_port           = each.value[2]
  cidr_blocks       = ["0.0.0.0/0"]
  ipv6_cidr_blocks  = ["::/0"]
  prefix_list_ids   = []
}

resource "aws_security_group_rule" "from_itself" {
  security_group_id = aws_security_group.main[0].id
  type              = "ingress"
  self              = true
  protocol          = "-1"
  from_port         = -1
  to_port           = -1
}

resource "aws_security_group_rule" "from_other" {
  security_group_id        = aws_security_group.main[0].id
  source_security_group_id = aws_security_group.main[1].id
  type                     = "ingress"
  description              = ""
  protocol                 = "6"
  from_port                = 5432
  to_port                  = 5432
}

resource "aws_vpc_security_group_egress_rule" "all" {
  security_group_id = aws_security_group.main[1].id
  ip_protocol       = "-1"
  cidr_ipv6         = "::/0"
  tags              = { Name = "all" }
}

resource "aws_vpc_security_group_rules_exclusive" "main" {
  security_group_id = aws_security_group.main[1].id
  ingress_rule_ids  = []
  egress_rule_ids   = [aws_vpc_security_group_egress_rule.all.id]
}

resource "aws_vpc" "other" {
  cidr_block = "10.1.0.0/16"

  # The provider takes any block from Amazon for one that this resource asked for.
  lifecycle {
    ignore_changes = [assign_generated_ipv6_cidr_block]
  }
}

resource "aws_vpc_ipv6_cidr_block_association" "other" {
  vpc_id                           = aws_vpc.other.id
  assign_generated_ipv6_cidr_block = true
}

resource "aws_route_table" "other" {
  vpc_id = aws_vpc.other.id
}

resource "aws_main_route_table_association" "other" {
  vpc_id         = aws_vpc.other.id
  route_table_id = aws_route_table.other.id
}
